// When a file gets a device pass for the CPU, and what happens where that fails.
#include "workspace.hpp"

namespace falx::detail::driver {
namespace {

class CpuPass : public gpu_workspace {
protected:
  /// A program whose kernel runs `device_code` under the macro. It prints 1 if that has set `seen`, and otherwise 2.
  arguments build(const std::string& device_code) const {
    write("a.cpp", R"(#include <falx/target/cpu/launch.hpp>
      #include <cstdio>
      static int seen;
      int main() {
        const auto body = [](std::size_t, std::size_t, falx::detail::scratch_memory) {
      #if defined(__SYCL_DEVICE_ONLY__)
          )" + device_code +
                       R"(
      #else
          seen = 2;
      #endif
        };
        const auto launch = falx::detail::cpu::make_loop_launch<class k>(1, 1, {}, body);
        std::get<0>(launch.work).run(launch.object.get(), 0, 1, {});
        std::printf("%d", seen);
      })");
    return {falx, "--falx-targets=cpu", "a.cpp"};
  }
};

TEST_F(CpuPass, WorksInEveryWayToBuild) {
  write("device.hpp", "seen = 1;");
  for (const arguments& flags : std::vector<arguments>{{"-O0", "-g", "-MD"},
                                                       {"-O2", "-flto", FALX_LTO_LINKER, "-fPIC"},
                                                       {"-O1", "--coverage", "-fsanitize=address"},
                                                       {"-save-temps"}}) {
    EXPECT_EQ(succeed(build("\n#include \"device.hpp\"") + flags), "") << flags.back();
    EXPECT_EQ(succeed({"ASAN_OPTIONS=detect_leaks=0", "./a.out"}), "1") << flags.back();
  }
  EXPECT_THAT(read_file("a.d"), HasSubstr("device.hpp"));
}

TEST_F(CpuPass, CodeForAGpuFallsBackToTheHostsWithAWarning) {
  for (const char* code : {R"(asm("mov.u32 %0, %%laneid;" : "=r"(seen));)", "seen = __nvvm_read_ptx_sreg_laneid();",
                           "int __spirv_lane(); seen = __spirv_lane();"}) {
    EXPECT_THAT(succeed(build(code) + arguments{"-Werror"}),
                ::testing::MatchesRegex("a.cpp: warning: [^\n]*does not compile there[^\n]*\n"));
    EXPECT_EQ(succeed({"./a.out"}), "2");
  }
  fs::remove("a.out");
  EXPECT_THAT(fail(build("seen = __nvvm_read_ptx_sreg_laneid();") + arguments{"--falx-cpu-kernels=device"}),
              HasSubstr("error:"));
}

TEST_F(CpuPass, TheHostsKernelsMayBeChosenAndGxxWarns) {
  EXPECT_EQ(succeed(build("seen = 1;") + arguments{"--falx-cpu-kernels=host"}), "");
  EXPECT_EQ(succeed({"./a.out"}), "2");
  EXPECT_THAT(succeed(build("seen = 1;") + arguments{"--falx-cxx=g++"}),
              HasSubstr("will not see __SYCL_DEVICE_ONLY__"));
}

TEST_F(CpuPass, AFileThatNeverAsksHasNone) {
  write("a.cpp", "#include <sycl/sycl.hpp>\n#if 0\n#ifdef __SYCL_DEVICE_ONLY__\n#endif\n#endif\n");
  EXPECT_THAT(succeed({falx, "--falx-targets=cpu", "--falx-verbose", "-c", "a.cpp"}), Not(HasSubstr("DEVICE_PASS")));
  EXPECT_EQ(succeed({falx, "--falx-cxx=g++", "-c", "a.cpp"}), "");
}

} // namespace
} // namespace falx::detail::driver
