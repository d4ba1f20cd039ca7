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

TEST_F(GpuSpeed, ALoopWithUnknownBoundsIsUnrolled) {
  const std::string code = ptx(R"(float x = p[0]; const int n = p[1];
                                  for (int i = 0; i < n; ++i) { x += p[i]; for (int k = 0; k < 20; ++k) x = x * x + k; }
                                  *p = __nv_erff(x);)");
  EXPECT_EQ(count(code, "ld.global"), 2 + 2 + 1); // before, in and after the loop
}

TEST_F(GpuSpeed, ARequestToUnrollIsOnlyAHint) {
  write("a.cpp", R"(#include "kernel.hpp"
    void go(float* p) { kernel<class k>([=] {
      #pragma clang loop unroll(full)
      for (int i = 0; p[i] != 0; ++i) p[i] = 1;
    }); })");
  EXPECT_EQ(succeed({falx, "-c", "a.cpp"}), "");
}

TEST_F(GpuSpeed, ALongFunctionIsInlinedIntoEachKernelThatGivesItPointers) {
  write("a.cpp", R"(#include "kernel.hpp"
    void mix(float* p) {
      #pragma unroll
      for (int i = 0; i < 300; ++i) p[i] += p[int(p[i + 1])];
    }
    void go(float* p) { kernel<class one>([=] { mix(p); }); kernel<class two>([=] { mix(p + 1); }); })");
  succeed({falx, "-c", "a.cpp", "--falx-ptx=a.ptx"});
  EXPECT_EQ(count(read_file("a.ptx"), "\tcall"), 0);
}

TEST_F(GpuSpeed, AnAlignedObjectIsCopiedInOnePiece) {
  EXPECT_THAT(ptx("struct alignas(16) s { int a, b, c, d; }; ((s*)p)[int(*p)] = ((s*)p)[1];"),
              ::testing::ContainsRegex("ld.global.v(4.b32|2.b64)"));
}

TEST_F(GpuSpeed, FromHopperOnAKernelBeginsByWaitingForTheOneBefore) {
  EXPECT_THAT(ptx("*p = 1;", {"--offload-arch=sm_90"}), HasSubstr("\n{\n\tgriddepcontrol.wait;"));
  EXPECT_THAT(ptx("*p = 1;", {"--offload-arch=sm_89"}), Not(HasSubstr("griddepcontrol")));
}

// One file has all these kernels, since SYCL's headers take most of the time.
TEST_F(GpuSpeed, KernelsHaveFasterVersions) {
  write("a.cpp", R"(#include <sycl/sycl.hpp>
    using item = sycl::nd_item<1>;
    template <class T> using atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;
    void go(sycl::handler& h, sycl::nd_range<1> all, std::size_t n, float* a, float* b, float** c, sycl::half2* x) {
      h.parallel_for<class plain>(n, [=](sycl::id<1> i) { if (i % 3 != 0) a[i] = 3 * b[i]; });
      h.parallel_for<class divide>(all, [=](item it) { a[it.get_global_id(0) / n] = 1; });
      h.parallel_for<class gather>(all, [=](item it) { for (int k = 0; k < 4; ++k) a[it.get_global_id(0)] += b[4 * it.get_global_id(0) + k]; });
      h.parallel_for<class unknown>(all, [=](item it) { c[0][it.get_global_id(0)] = 1; a[0] = b[0]; });
      h.parallel_for<class acquire>(all, [=](item) { sycl::atomic_fence(sycl::memory_order::acquire, sycl::memory_scope::system); a[0] = b[0]; });
      h.parallel_for<class barrier>(all, [=](item it) { sycl::group_barrier(it.get_group()); a[0] = b[0]; });
      h.parallel_for<class pairs>(all, [=](item it) { x[it.get_global_id(0)] *= x[0]; });
      h.parallel_for<class sums>(all, [=](item it) { float s = 0; for (std::size_t k = 0; k < n; ++k) s += b[k * n + it.get_global_id(0)]; a[0] = s; });
      const sycl::local_accessor<char> first(20, h);
      const sycl::local_accessor<float, 2> tile({16, 17}, h);
      h.parallel_for<class tiled>(all, [=](item) { first[0] = 1; a[0] = tile[3][2]; });
      h.single_task<class adds>([=] { atomic<sycl::half>(x[0][0]) += sycl::half(1); });
    })");
  succeed({falx, "--offload-arch=sm_90", "-c", "a.cpp", "--falx-ptx=a.ptx"});
  const std::string all = read_file("a.ptx");
  const auto code = [&](const std::string& name, const std::string& ending) {
    std::smatch found;
    const std::regex entry(".entry \\w*[0-9]" + name + "\\w*" + ending + "\\(");
    if (!std::regex_search(all, found, entry)) return std::string();
    const auto begin = static_cast<std::size_t>(found.position());
    return all.substr(begin, all.find("\n}", begin) - begin);
  };
  const std::string merged = code("plain", "_merged");
  EXPECT_EQ(count(merged.substr(0, merged.find("st.global")), "ld.global"), 4);
  EXPECT_THAT(code("divide", "E"), HasSubstr("div.u64"));
  EXPECT_THAT(code("divide", "_fitted"), AllOf(HasSubstr("div.u32"), Not(HasSubstr("div.u64"))));
  EXPECT_EQ(count(code("gather", "E"), "st.global"), 4);
  EXPECT_EQ(count(code("gather", "_fitted"), "st.global"), 1);
  EXPECT_THAT(code("gather", "_fitted"), HasSubstr("ld.global.nc.v4"));
  EXPECT_THAT(code("unknown", "_fitted"), AllOf(HasSubstr("ld.global"), Not(HasSubstr(".nc"))));
  EXPECT_THAT(code("acquire", "_fitted"), AllOf(HasSubstr("ld.global"), Not(HasSubstr(".nc"))));
  EXPECT_THAT(code("barrier", "_fitted"), HasSubstr("ld.global.nc"));
  EXPECT_EQ(code("barrier", "_merged"), "");
  EXPECT_THAT(code("sums", "_roomy"), HasSubstr(".maxnreg 255"));
  EXPECT_EQ(code("gather", "_roomy"), "");
  EXPECT_THAT(code("tiled", "_fitted"), HasSubstr("[__falx_local_memory+244]")); // 32 + 4 * (3 * 17 + 2)
  EXPECT_THAT(code("pairs", "E"), HasSubstr(".f16x2"));
  EXPECT_THAT(code("adds", "E"), HasSubstr(".add.noftz.f16"));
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
