#pragma once

#include <gtest/gtest.h>

#include <string_view>

namespace twofold {

inline testing::AssertionResult Contains(std::string_view text, std::string_view part) {
  return testing::AssertionResult(text.find(part) != std::string_view::npos) << text;
}

}  // namespace twofold
