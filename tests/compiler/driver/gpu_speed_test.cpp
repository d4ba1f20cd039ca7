// The forms of PTX that make other people's kernels fast.
#include "workspace.hpp"

#include <regex>

namespace falx::detail::driver {
namespace {

class GpuSpeed : public gpu_workspace {
protected:
  /// `body` may use `float* p`, and libdevice's functions, as SYCL's built-in functions do.
  std::string ptx(const std::string& body, const arguments& flags = {}) const {
    write("a.cpp", R"(#include "kernel.hpp"
      extern "C" { float __nv_expf(float), __nv_powf(float, float), __nv_erff(float); double __nv_sin(double), __nv_cos(double); }
      void go(float* p) { kernel<class k>([=] { )" +
                       body + " }); }");
    succeed(arguments{falx, "-c", "a.cpp", "--falx-ptx=a.ptx"} + flags);
    return read_file("a.ptx");
  }

  static std::ptrdiff_t count(const std::string& text, const char* pattern) {
    const std::regex wanted(pattern);
    return std::distance(std::sregex_iterator(text.begin(), text.end(), wanted), std::sregex_iterator());
  }
};

TEST_F(GpuSpeed, ConstantsAndSquaresNeedNoLibrary) {
  EXPECT_THAT(ptx("p[0] = __nv_powf(p[0], 2) * __nv_expf(1);"), AllOf(Not(HasSubstr("ex2")), HasSubstr("0f402DF854")));
}

TEST_F(GpuSpeed, FastMathReachesTheBuiltInFunctions) {
  const std::string code = ptx("p[0] = __nv_powf(p[0], p[1]) + __nv_expf(p[2]);", {"-ffast-math"});
  EXPECT_EQ(count(code, "ex2.approx.ftz"), 2);
  EXPECT_EQ(count(code, "lg2.approx.ftz"), 1);
  EXPECT_EQ(count(code, "\tfma"), 0);
}

TEST_F(GpuSpeed, EqualCallsAreMadeOnce) {
  EXPECT_EQ(count(ptx("const float x = p[0]; p[1] = __nv_erff(x); p[int(p[2])] = __nv_erff(x);"), "ex2"), 1);
  EXPECT_EQ(count(ptx("const double x = p[0]; p[1] = __nv_sin(x); p[2] = __nv_cos(x);"), "\tcall"), 1);
}

TEST_F(GpuSpeed, APrivateArrayInALongLoopBodyIsRegisters) {
  EXPECT_THAT(ptx(R"(float a[24];
                     for (int i = 0; i < 24; ++i) { float x = p[i]; for (int k = 0; k < 16; ++k) x = x * x + p[32 + k]; a[i] = x; }
                     for (int i = 0; i < 24; ++i) p[i] = a[23 - i] * a[i];)"),
              Not(HasSubstr(".local")));
}

TEST_F(GpuSpeed, ALongLoopThatOnlyReadsHasManyLoadsInFlight) {
  EXPECT_EQ(count(ptx("float sum = 0; for (int i = 0; i < 4096; ++i) sum += p[i * 512]; *p = sum;"), "ld.global"), 32);
}

TEST_F(GpuSpeed, TheReportGivesRegistersAndStack) {
  write("a.cpp", R"(#include <sycl/sycl.hpp>
    void go(sycl::handler& h, int* p) { h.single_task<class table>([=] { int a[100]{}; a[p[0]] = 1; *p = a[p[1]]; }); })");
  EXPECT_THAT(
      succeed({falx, "--falx-report", "--offload-arch=sm_90", "-c", "a.cpp"}),
      ::testing::ContainsRegex(
          "a.cpp:2:[0-9]+: remark: kernel 'table' on sm_90 has [0-9]+ registers and 400 bytes of stack, and spills 0"));
}

} // namespace
} // namespace falx::detail::driver
