"""Randomizes every column of a CSV file at ε = 1, estimates its shares, and writes the reports.

usage: ldp_library.py pure-LDP|multi-freq-ldpy INPUT OUTPUT
"""

import sys

import pandas as pd

EPSILON = 1.0


def with_pure_ldp(codes: list[int], size: int) -> list[int]:
    from pure_ldp.frequency_oracles.direct_encoding import DEClient, DEServer

    client, server = DEClient(EPSILON, size, int), DEServer(EPSILON, size, int)
    reports = [client.privatise(code) for code in codes]
    server.aggregate_all(reports)
    server.estimate_all(range(size), suppress_warnings=True)
    return reports


def with_multi_freq(codes: list[int], size: int) -> list[int]:
    from multi_freq_ldpy.pure_frequency_oracles.GRR import GRR_Aggregator_MI, GRR_Client

    reports = [GRR_Client(code, size, EPSILON) for code in codes]
    GRR_Aggregator_MI(reports, size, EPSILON)
    return reports


def main(library: str, source: str, target: str) -> None:
    randomize = {"pure-LDP": with_pure_ldp, "multi-freq-ldpy": with_multi_freq}[library]
    table = pd.read_csv(source, dtype="category")
    for name in table.columns:
        values = table[name].cat.categories
        reports = randomize(table[name].cat.codes.tolist(), len(values))
        table[name] = pd.Categorical.from_codes(reports, values)
    table.to_csv(target, index=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
