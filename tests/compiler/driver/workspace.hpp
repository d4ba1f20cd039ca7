// A test that runs the toolchain in a folder of its own.
#pragma once

#include "compiler/driver/process.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <set>

namespace falx::detail::driver {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

struct outcome {
  int status;
  std::string text; ///< standard output and error
};

class workspace : public ::testing::Test {
protected:
  /// The folder has a name that a shell, or a list with commas, would break.
  workspace() {
    fs::create_directories(m_work);
    fs::create_directories(m_root / "tmp");
    fs::current_path(m_work);
    fs::copy(FALX_TEST_FILES "/kernel.hpp", m_work);
  }

  ~workspace() override {
    EXPECT_TRUE(fs::is_empty(m_root / "tmp")) << "temporary files are left";
    fs::current_path(FALX_PREFIX);
  }

  static void write(const fs::path& file, const std::string& text) { std::ofstream(file) << text; }

  /// `command` may begin with settings of the environment.
  outcome attempt(const arguments& command) const {
    int status = 0;
    try {
      run(arguments{"env", "-u", "FALX_CXX", "TMPDIR=" + (m_root / "tmp").string()} + command, m_root / "log");
    } catch (const tool_failure& failure) {
      status = failure.status;
    }
    return {status, read_file(m_root / "log")};
  }

  std::string succeed(const arguments& command) const {
    const outcome result = attempt(command);
    EXPECT_EQ(result.status, 0) << result.text;
    return result.text;
  }

  /// Also checks that the command makes no file.
  std::string fail(const arguments& command) const {
    const std::set<fs::path> before(fs::directory_iterator(m_work), {});
    const outcome result = attempt(command);
    EXPECT_NE(result.status, 0) << result.text;
    EXPECT_EQ(std::set<fs::path>(fs::directory_iterator(m_work), {}), before);
    return result.text;
  }

  bool makes_gpu_code() const { return attempt({info}).text.find("no GPU code") == std::string::npos; }

  const std::string falx = FALX_PREFIX "/bin/falx++";
  const std::string info = FALX_PREFIX "/bin/falx-info";

private:
  temporary_folder m_root;
  fs::path m_work = m_root / "it's a \"földer\", $HOME";
};

/// Skipped where the toolchain cannot make GPU code.
class gpu_workspace : public workspace {
protected:
  void SetUp() override {
    if (!makes_gpu_code()) GTEST_SKIP() << "GPU code needs clang 22 and the CUDA toolkit";
  }
};

} // namespace falx::detail::driver
