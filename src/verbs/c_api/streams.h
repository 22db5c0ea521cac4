#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "verbs/frame.h"

// Tables cross the C entry point as Arrow streams.

namespace twofold {

/// Reads a caller's stream to its end. Its batches are not copied.
[[nodiscard]] Frame Drain(ArrowOwned<ArrowArrayStream> stream);

/// A stream that borrows the batches of `frame`, which must outlive it and them. A frame can be
/// lent any number of times, and no thread that reads it calls its producer.
[[nodiscard]] ArrowOwned<ArrowArrayStream> Lend(const Frame& frame);

/// A stream that owns `frame`, which FrameSink has filled, and whose batches may outlive it.
[[nodiscard]] ArrowOwned<ArrowArrayStream> Give(Frame frame);

// The contents of a file cross as a stream of uint8, since JSON would copy them several times.

/// The bytes of each batch. A stream of any other type is a usage error.
[[nodiscard]] std::vector<std::string_view> BytesIn(const Frame& stream);

[[nodiscard]] ArrowOwned<ArrowArrayStream> GiveBytes(std::string bytes);

}  // namespace twofold
