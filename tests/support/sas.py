"""Writes SAS data sets and catalogues through ReadStat's C interface, which pyreadstat lacks."""

import ctypes
import ctypes.util
import struct
import sys
from pathlib import Path

_STRING, _DOUBLE = 0, 5
_OUTPUT = ctypes.CFUNCTYPE(ctypes.c_ssize_t, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p)


class _Writer:
    def __init__(self):
        beside = Path(sys.prefix, "lib", "libreadstat.so")
        self._library = ctypes.CDLL(
            beside if beside.exists() else ctypes.util.find_library("readstat")
        )
        self.bytes = bytearray()
        self._output = _OUTPUT(self._take)
        self.handle = self.new("writer_init")
        self.do("set_data_writer", self.handle, self._output)

    def _take(self, data, size, _):
        self.bytes += ctypes.string_at(data, size)
        return size

    def new(self, name, *arguments):
        function = getattr(self._library, f"readstat_{name}")
        function.restype = ctypes.c_void_p
        return ctypes.c_void_p(function(*arguments))

    def do(self, name, *arguments):
        assert getattr(self._library, f"readstat_{name}")(*arguments) == 0


def write_data_set(path, columns, formats=None, kind="sas7bdat", bits=64):
    """`columns` maps names to cells: texts, or numbers with None and tags such as ".A"."""
    writer = _Writer()
    writer.do("writer_set_file_format_is_64bit", writer.handle, int(bits == 64))
    variables = []
    for name, cells in columns.items():
        texts = any(isinstance(cell, str) and not cell.startswith(".") for cell in cells)
        layout = (_STRING if texts else _DOUBLE, ctypes.c_size_t(24 if texts else 8))
        variable = writer.new("add_variable", writer.handle, name.encode(), *layout)
        writer.new("variable_set_format", variable, (formats or {}).get(name, "").encode())
        variables.append((variable, texts))
    rows = list(zip(*columns.values(), strict=True))
    writer.do(f"begin_writing_{kind}", writer.handle, None, ctypes.c_long(len(rows)))
    for row in rows:
        writer.do("begin_row", writer.handle)
        for (variable, texts), cell in zip(variables, row, strict=True):
            if cell is None:
                writer.do("insert_missing_value", writer.handle, variable)
            elif texts:
                writer.do("insert_string_value", writer.handle, variable, cell.encode())
            elif isinstance(cell, str):
                writer.do("insert_tagged_missing_value", writer.handle, variable, ord(cell[1]))
            else:
                writer.do("insert_double_value", writer.handle, variable, ctypes.c_double(cell))
        writer.do("end_row", writer.handle)
    writer.do("end_writing", writer.handle)
    Path(path).write_bytes(writer.bytes)


def write_catalogue(path, name, labels):
    """One format. Its codes are stored as SAS stores them, which for negative ones ReadStat's own
    writer does not."""
    writer = _Writer()
    label_set = writer.new("add_label_set", writer.handle, _DOUBLE, name.encode())
    for code, label in labels.items():
        if code < 0:
            inverted = bytes(byte ^ 0xFF for byte in struct.pack("d", code))
            code = -struct.unpack("d", inverted)[0]
        writer.new("label_double_value", label_set, ctypes.c_double(code), label.encode())
    writer.do("begin_writing_sas7bcat", writer.handle, None)
    writer.do("end_writing", writer.handle)
    Path(path).write_bytes(writer.bytes)
