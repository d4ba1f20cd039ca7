// Shows what an algorithm copies between the host and the device.
#pragma once

#include "fixture.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

namespace falx::test {

template <class Action> std::vector<std::string> copies_of(Action action) {
  setenv("FALX_LOG", "copies", 1);
  ::testing::internal::CaptureStderr();
  action();
  std::istringstream log(::testing::internal::GetCapturedStderr());
  unsetenv("FALX_LOG");
  std::vector<std::string> lines;
  for (std::string line; std::getline(log, line);) lines.push_back(line);
  return lines;
}

} // namespace falx::test
