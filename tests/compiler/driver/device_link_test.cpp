// What the device link refuses, and the PTX that it makes.
#include "workspace.hpp"

namespace falx::detail::driver {
namespace {

class DeviceLink : public gpu_workspace {
protected:
  /// The command for a file with `declarations`, and a kernel my_kernel with `body`, which may use `float* p`.
  arguments build(const std::string& declarations, const std::string& body) const {
    write("a.cpp", "#include <falx/core/config.hpp>\n#include \"kernel.hpp\"\nclass my_kernel;\n" + declarations +
                       "\nvoid go(float* p) { kernel<my_kernel>([=] { " + body + " }); }");
    return {falx, "--falx-targets=cpu,cuda:sm_90", "-c", "a.cpp"};
  }

  std::string error(const std::string& declarations, const std::string& body) const {
    std::string text = fail(build(declarations, body) + arguments{"-MD"});
    EXPECT_THAT(text, ::testing::ContainsRegex("a.cpp:[45]:[0-9]+: error: kernel 'my_kernel'"));
    return text;
  }

  std::string ptx(const std::string& declarations, const std::string& body, const arguments& flags = {}) const {
    succeed(build(declarations, body) + flags + arguments{"--falx-ptx=a.ptx"});
    return read_file("a.ptx");
  }
};

TEST_F(DeviceLink, RefusesWhatAGpuCannotDo) {
  EXPECT_THAT(error("", "if (*p < 0) throw 1;"), HasSubstr("throws an exception"));
  EXPECT_THAT(error("", "*(int**)p = new int;"), HasSubstr("operator new"));
  EXPECT_THAT(error("", "*(void**)p = __builtin_malloc(4);"), HasSubstr("allocates memory, through 'malloc'"));
  EXPECT_THAT(error("int far(float); [[gnu::noinline]] int near(float x) { return far(x); }", "*p = near(*p);"),
              AllOf(HasSubstr("undefined function 'far(float)'"), HasSubstr("SYCL_EXTERNAL")));
  EXPECT_THAT(error("", "*p = ((long double*)p)[1];"), HasSubstr("'long double'"));
  EXPECT_THAT(error("extern const float table[];", "*p = table[1];"), HasSubstr("undefined constant 'table'"));
}

TEST_F(DeviceLink, RefusesEveryKindOfMutableGlobal) {
  for (const char* declaration : {"float scale = 2;", "static float scale = 2;", "inline float scale = 2;",
                                  "extern float scale;", "float read(); const float scale = read();"})
    EXPECT_THAT(error(declaration, "*p = scale;"), HasSubstr("mutable global 'scale'")) << declaration;
  EXPECT_THAT(error("", "static int calls; *p = ++calls;"), HasSubstr("calls'"));
  EXPECT_THAT(error("float a, b; float* const both[] = {&a, &b};", "*p = *both[int(*p)];"), HasSubstr("global 'b'"));
}

TEST_F(DeviceLink, RefusesAThreadLocalAlsoWithDebugInformation) {
  EXPECT_THAT(fail(build("inline constinit thread_local float scale = 2;", "*p = scale;") + arguments{"-g"}),
              HasSubstr("mutable global 'scale'"));
}

TEST_F(DeviceLink, NamesTheLineOfWhatLlvmCannotCompile) {
  EXPECT_THAT(error("", "*(__float128*)p *= p[9];"), HasSubstr("'__float128'"));
  EXPECT_THAT(error("", "void* to[] = {&&a, &&b, &&c}; goto *to[int(*p)]; a: p[1] = 1; b: p[2] = 2; c: p[3] = 3;"),
              HasSubstr("computed label"));
}

TEST_F(DeviceLink, CompilesWhatOnceStoppedLlvm) {
  EXPECT_THAT(ptx("", "*p = float(*(__int128*)p); ((__int128*)p)[1] = __int128(p[9]);"), Not(HasSubstr("call")));
  EXPECT_THAT(ptx("struct table { mutable float at[8]; };",
                  "}); table t{}; kernel<class b>([=] { t.at[int(*p)] = 1; *p = t.at[int(p[1])];"),
              HasSubstr(".local"));
}

TEST_F(DeviceLink, ChoosesTheOldestPtxThatKnowsTheGpu) {
  write("a.cpp", "#include \"kernel.hpp\"\nvoid go(int* p) { kernel<class k>([=] { *p = __SYCL_CUDA_ARCH__; }); }");
  write("a.cpp",
        "#ifndef __SYCL_DEVICE_ONLY__\n#define __SYCL_CUDA_ARCH__ 0\n#elif defined(__CUDA_ARCH__)\n#error\n#endif\n" +
            read_file("a.cpp"));
  succeed({falx, "--falx-targets=cuda:sm_70,cuda:sm_89,cuda:sm_100,cuda:sm_120", "-c", "a.cpp", "--falx-ptx=a.ptx"});
  EXPECT_THAT(read_file("a.ptx"), AllOf(HasSubstr(".version 7.8"), HasSubstr(", 700;")));
  EXPECT_THAT(read_file("a.sm_89.ptx"), AllOf(HasSubstr(".version 7.8"), HasSubstr(", 890;")));
  EXPECT_THAT(read_file("a.sm_100.ptx"), HasSubstr(".version 8.6"));
  EXPECT_THAT(read_file("a.sm_120.ptx"), HasSubstr(".version 8.7"));
}

TEST_F(DeviceLink, InlinesAcrossObjectsAndArchives) {
  const std::string start = "#include \"kernel.hpp\"\nSYCL_EXTERNAL int twice(int), sum(int, int);\n";
  write("a.cpp",
        start + "int main() { int* p = 0; kernel<class k>([=] { *p = twice(1111111); }); return twice(!*own_ptx()); }");
  write("b.cpp", start + "int twice(int x) { return sum(x, x); }");
  write("c.cpp", start + "int sum(int x, int y) { return x + y; }");
  succeed({falx, "-c", "a.cpp", "b.cpp"});
  succeed({falx, "-c", "c.cpp", "-flto", "-ffat-lto-objects", "-g"});
  succeed({"ar", "rc", "libbc.a", "b.o", "c.o"});
  succeed({falx, "a.o", "-L.", "-lbc", "-s", "-Wl,--gc-sections"});
  EXPECT_THAT(read_file("a.out"), AllOf(HasSubstr("2222222"), Not(HasSubstr(".falx.link"))));
  succeed({"./a.out"});
  const std::string libraries = FALX_PREFIX "/lib";
  succeed({"g++", "a.o", "-L.", "-lbc", "-L" + libraries, "-Wl,-rpath," + libraries, "-lfalx"});
  EXPECT_THAT(read_file("a.out"), AllOf(HasSubstr("1111111"), Not(HasSubstr("2222222"))));
  succeed({"./a.out"});
}

TEST_F(DeviceLink, ChecksExternalFunctionsToo) {
  EXPECT_THAT(fail(build("int count; SYCL_EXTERNAL int next() { return ++count; }", "*p = 0;")),
              HasSubstr("SYCL_EXTERNAL function 'next()' uses the mutable global 'count'"));
}

TEST_F(DeviceLink, AcceptsConstantsAndCodeThatNeverRuns) {
  EXPECT_THAT(ptx("const float table[] = {1, 2, 4}; void host_only(); inline bool on_host() { return false; }",
                  "if (on_host()) host_only(); *p = table[int(*p)];"),
              HasSubstr("table"));
}

TEST_F(DeviceLink, AcceptsHostCodeThatNoGpuCouldRun) {
  ptx(R"(#include <omp.h>
         unsigned ticks() { unsigned a, d; asm volatile("rdtsc" : "=a"(a), "=d"(d)); return a; }
         __float128 square(__float128 x) { if (x < 0) throw x; return x * x; }
         thread_local long double mine = omp_get_thread_num();)",
      "*p = 1;", {"-fopenmp"});
}

TEST_F(DeviceLink, LeavesExternalFunctionsForLibfalx) {
  EXPECT_THAT(ptx("extern \"C\" { SYCL_EXTERNAL float far(float); SYCL_EXTERNAL float here(float x) { return x; } }",
                  "*p = far(here(*p));"),
              AllOf(::testing::ContainsRegex(R"(\.extern \.func [^;]* far)"),
                    ::testing::ContainsRegex(R"(\.visible \.func [^;]* here)")));
}

TEST_F(DeviceLink, MakesFastCodeAtEveryLevel) {
  for (const char* level : {"-O0", "-O3"})
    EXPECT_THAT(
        ptx("struct alignas(16) four { float x, y, z, w; };",
            "four v = *(four*)p; v.x = v.x * v.y; v.x += v.z; ((four*)p)[1] = v;", {level}),
        AllOf(HasSubstr("ld.global.v4"), HasSubstr("st.global.v4"), HasSubstr("fma.rn"), Not(HasSubstr("call"))));
  EXPECT_THAT(ptx("", "*p = p[0] * p[1] + p[2];", {"-ffp-contract=off"}), Not(HasSubstr("fma.rn")));
}

TEST_F(DeviceLink, ReadsTheParameterInPlace) {
  write("a.cpp", R"(#include "kernel.hpp"
    struct table { float values[64]; };
    [[gnu::noinline]] float pick(const table& t, int i) { return t.values[i]; }
    void go(float* p, table t) { kernel<class k>([=] { *p = pick(t, int(*p)); }); })");
  succeed({falx, "-c", "a.cpp", "--falx-ptx=a.ptx"});
  EXPECT_THAT(read_file("a.ptx"), AllOf(HasSubstr("cvta.param"), Not(HasSubstr(".local"))));
}

TEST_F(DeviceLink, KeepsPrivateVariablesInRegisters) {
  const std::string declarations = R"(
    namespace inner { inline struct { int unused, count; } __falx_private_state; }
    [[gnu::noinline]] int next() { return ++inner::__falx_private_state.count; }
    [[gnu::noinline]] int twice() { next(); return next(); }
    int deep(int n) { return n == 0 ? next() : deep(n - 1) + deep(n / 2); })";
  EXPECT_THAT(ptx(declarations, "*(int*)p = 1000000 * twice() + next();"),
              AllOf(HasSubstr("2000003"), Not(HasSubstr(".local")), Not(HasSubstr("ld.global"))));
  EXPECT_THAT(ptx(declarations, "*p = deep(int(*p));"), HasSubstr("call"));
}

TEST_F(DeviceLink, SpellsTheLengthOfSizeTAsTheDriverKnowsIt) {
  // The bytes of "%%z%-3lu".
  EXPECT_THAT(ptx("", R"(printf("%%z%-3zu", sizeof p);)"), HasSubstr("{37, 37, 122, 37, 45, 51, 108, 117}"));
}

TEST_F(DeviceLink, MergesLoadsFromTheRowsOfLocalAccessors) {
  write("a.cpp", R"(#include <sycl/sycl.hpp>
    void go(sycl::handler& commands, sycl::local_accessor<float, 2> tile, float* p) {
      commands.parallel_for(sycl::nd_range<1>(32, 32), [=](sycl::nd_item<1> item) {
        float sum = 0;
        for (int round = 0; round < p[1]; ++round) {
          for (int k = 0; k < 16; ++k) sum += tile[item.get_local_id(0)][k];
          sycl::group_barrier(item.get_group());
        }
        *p = sum;
      });
    })");
  succeed({falx, "-c", "a.cpp", "--falx-ptx=a.ptx"});
  EXPECT_THAT(read_file("a.ptx"), AllOf(HasSubstr("ld.shared.v4"), HasSubstr("ld.shared.b32")));
}

TEST_F(DeviceLink, AcceptsHostCodeInVirtualFunctions) {
  EXPECT_THAT(ptx(R"(int read(); inline int setting = read();
                     struct base { virtual int get(); };
                     int base::get() { __builtin_ia32_pause(); return setting; })",
                  "*(int*)p = 1234567;"),
              HasSubstr("1234567"));
}

TEST_F(DeviceLink, AppliesLaunchBounds) {
  EXPECT_THAT(
      ptx("extern \"C\" void __falx_launch_bounds(unsigned, unsigned);", "__falx_launch_bounds(256, 3); *p = 1;"),
      AllOf(HasSubstr(".maxntid 256"), HasSubstr(".minnctapersm 3"), Not(HasSubstr("__falx_launch_bounds"))));
}

TEST_F(DeviceLink, MathematicsIsApproximateOnlyWithFastMath) {
  const std::string body = "p[0] = __builtin_sinf(p[0]); p[1] = __builtin_sqrtf(p[1]); p[2] /= p[3];";
  EXPECT_THAT(ptx("", body), AllOf(HasSubstr("sqrt.rn"), HasSubstr("div.rn"), Not(HasSubstr("sin.approx"))));
  EXPECT_THAT(ptx("", body, {"-ffast-math"}), AllOf(HasSubstr("sin.approx"), HasSubstr("div.approx")));
}

TEST_F(DeviceLink, MathematicsCoversHalvesAndVectors) {
  EXPECT_THAT(
      ptx("using pair = float __attribute__((ext_vector_type(2)));",
          "*(pair*)p = __builtin_elementwise_exp(*(pair*)p); p[2] = __builtin_elementwise_cos(_Float16(p[2]));"),
      Not(HasSubstr(".extern")));
}

} // namespace
} // namespace falx::detail::driver
