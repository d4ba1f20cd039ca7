// CPU kernels that are compiled apart from their file, or for several x86-64 levels.
#include "workspace.hpp"

namespace falx::detail::driver {
namespace {

class CpuKernels : public gpu_workspace {
protected:
  /// `code` may call `run(count, kernel)`, and `main` is its last function. The whole of SYCL would be slow to compile.
  static void write_program(const fs::path& file, const std::string& code) {
    write(file, R"(#include <falx/kernel/item_space.hpp>
      #include <falx/target/cpu/launch.hpp>
      #include <falx/target/external.hpp>
      #include <cstdio>
      template <class Kernel> void run(std::size_t count, Kernel kernel) {
        using namespace falx::detail;
        const auto launch = cpu::make_range_launch<Kernel>(item_space<1>{count}, kernel);
        const auto& work = std::get<cpu_work>(launch.work);
        work.run(launch.object.get(), 0, work.count, {});
      }
      )" + code);
  }

  const arguments compile{falx, "--falx-targets=cpu", "-O2"};
};

TEST_F(CpuKernels, CallsOfOtherFilesAreVectorisedAtTheLink) {
  write_program("a.cpp", R"(SYCL_EXTERNAL int scaled(int);
    void set_factor(int);
    static int results[100];
    int main() {
      set_factor(3);
      run(100, [](std::size_t i) { results[i] = scaled(int(i)); });
      std::printf("%d", results[99]);
    })");
  const std::string include = "#include <falx/target/external.hpp>\n";
  write("b.cpp", include + R"(static int factor;
    void set_factor(int value) { factor = value; }
    SYCL_EXTERNAL int next(int);
    SYCL_EXTERNAL int scaled(int x) { return factor * next(x); })");
  write("c.cpp", include + "SYCL_EXTERNAL int next(int x) { return x + 1; }");
  succeed(compile + arguments{"-g", "-c", "a.cpp", "b.cpp", "c.cpp"});
  succeed({"ar", "rc", "libother.a", "c.o", "b.o"});
  EXPECT_THAT(succeed({falx, "--falx-report", "a.o", "libother.a", "-Wl,--gc-sections"}), HasSubstr("lanes"));
  EXPECT_EQ(succeed({"./a.out"}), "300");
  EXPECT_THAT(succeed({"readelf", "--section-headers", "a.out"}), Not(HasSubstr(".falx")));

  const std::string libraries = FALX_PREFIX "/lib";
  succeed({"c++", "a.o", "libother.a", "-L" + libraries, "-Wl,-rpath," + libraries, "-lfalx"});
  EXPECT_EQ(succeed({"./a.out"}), "300");
}

TEST_F(CpuKernels, ThoseOfALargeFileAreCompiledInParts) {
  // The optimiser removes the ballast at once, but it counts for the size.
  write_program("a.cpp", R"(#define TEN(x) x x x x x x x x x x
    static int results[64];
    struct term { explicit term(int); int value; };
    term::term(int given) : value(given) {}
    static int jump(int to) { static void* labels[]{&&zero, &&one}; goto *labels[to]; zero: return 0; one: return 1; }
    template <int Term> void add() {
      run(64, [](std::size_t i) { int ballast = 0; TEN(TEN(TEN(TEN(ballast = ballast + 1; ++ballast;))))
                                  results[i] += term(Term).value * (Term == 1 ? jump(i & 1) : 1); });
    }
    int main() { add<1>(), add<10>(), add<100>(), std::printf("%d", results[63]); })");
  EXPECT_THAT(succeed(compile + arguments{"-w", "--falx-verbose", "--falx-report", "a.cpp"}),
              AllOf(HasSubstr("parts/1.bc"), Not(HasSubstr("calls term"))));
  EXPECT_EQ(succeed({"./a.out"}), "111");
}

#ifdef __x86_64__
TEST_F(CpuKernels, TheHighestLevelThatTheCpuHasRuns) {
  if (!__builtin_cpu_supports("fma")) GTEST_SKIP() << "needs x86-64-v3";
  // Only a fused operation keeps the last bit of the product.
  write_program("a.cpp", R"(float value = 1 + 0x1p-12F;
    int main() {
      run(1, [](std::size_t) { value = value * value - (1 + 0x1p-11F); });
      std::printf("%s", value != 0 ? "fused" : "apart");
    })");
  succeed(compile + arguments{"--falx-cpu-levels=v2,v3,v4", "a.cpp"});
  EXPECT_EQ(succeed({"./a.out"}), "fused");
  EXPECT_EQ(succeed({"FALX_CPU_LEVEL=2", "./a.out"}), "apart");
  EXPECT_THAT(fail(compile + arguments{"--falx-cpu-levels=v5", "a.cpp"}), HasSubstr("no x86-64 level"));
  EXPECT_THAT(fail(compile + arguments{"--falx-cpu-levels=v3", "-march=native", "a.cpp"}), HasSubstr("leave out"));
}

TEST_F(CpuKernels, TooOldACpuIsNamed) {
  write("a.cpp", R"(#include <falx/target/cpu/level.hpp>
    int main(int count, char**) { if (count > 1) asm("ud2"); })");
  const std::string old = "FALX_CPU_LEVEL=2";
  succeed(compile + arguments{"--falx-cpu-levels=v3", "a.cpp"});
  EXPECT_THAT(fail({old, "./a.out"}), AllOf(HasSubstr("code for x86-64-v3"), HasSubstr("--falx-cpu-levels=v2,v3")));
  EXPECT_THAT(fail({"FALX_CPU_LEVEL=v2", "./a.out"}), HasSubstr("FALX_CPU_LEVEL"));
  succeed(compile + arguments{"-march=x86-64-v3", "a.cpp"});
  EXPECT_EQ(succeed({old, "./a.out"}), ""); // such a program may choose its code itself
  EXPECT_THAT(fail({old, "./a.out", "new"}), AllOf(HasSubstr("illegal instruction"), HasSubstr("code for x86-64-v3")));
}

// scripts/test-arm runs such code.
TEST_F(CpuKernels, AnObjectForArmHasVectorsAndEveryImage) {
  if (attempt({"aarch64-linux-gnu-g++", "--version"}).status != 0) GTEST_SKIP() << "needs GNU's tools for AArch64";
  write("a.cpp", R"(#include <sycl/sycl.hpp>
    void mirror(sycl::queue& queue, float* data) {
      queue.parallel_for(sycl::nd_range<1>(1024, 256), [=](sycl::nd_item<1> item) {
        const float other = data[item.get_global_id(0) ^ 255];
        sycl::group_barrier(item.get_group());
        data[item.get_global_id(0)] *= other;
      });
    })");
  EXPECT_EQ(
      succeed({falx, "--target=aarch64-linux-gnu", "--falx-targets=cpu,cuda,spirv", "-O2", "-Wall", "-c", "a.cpp"}),
      "");
  EXPECT_THAT(succeed({"aarch64-linux-gnu-objdump", "-d", "a.o"}),
              AllOf(HasSubstr("elf64-littleaarch64"), ::testing::ContainsRegex("fmul\tv[0-9]+\\.4s")));
  const std::string object = read_file("a.o");
  EXPECT_NE(object.find(".target sm_"), std::string::npos);
  EXPECT_NE(object.find("\x03\x02\x23\x07"), std::string::npos); // SPIR-V's first word
}
#endif

} // namespace
} // namespace falx::detail::driver
