// What the front-end plugin makes a build say, and what it passes to the device link.
#include "compiler/driver/installation.hpp"
#include "workspace.hpp"

namespace falx::detail::driver {
namespace {

using Frontend = gpu_workspace;

TEST_F(Frontend, WarnsOfEachKernelThatThePassesSeeDifferently) {
  write("a.cpp", R"(#include <sycl/sycl.hpp>
    struct mixed { long double wide; int narrow; };
    #ifdef __SYCL_DEVICE_ONLY__
    using number = float;
    #define ON_DEVICE(...) __VA_ARGS__
    #else
    using number = int;
    #define ON_DEVICE(...)
    #endif
    void go(sycl::queue& q, int* p, int extra, number n, mixed m, mixed* far) {
      q.single_task<class captures_more>([=] { *p = 1 ON_DEVICE(+ extra); });
      q.single_task<class other_type>([=] { *p = int(n); });
      q.single_task<class other_size>([=] { *p = m.narrow; });
      q.single_task<class other_offsets>([=] { *p = far->narrow; });
      q.single_task<class agreeing>([=] { ON_DEVICE((void)extra;) *p = extra; });
    #ifndef __SYCL_DEVICE_ONLY__
      q.single_task<class host_only>([=] { *p = 2; });
    #endif
    })");
  const auto warns = [](const std::string& line, const std::string& kernel, const std::string& difference) {
    return ::testing::ContainsRegex("a.cpp:" + line + ":[0-9]+: warning: kernel '[^']*" + kernel +
                                    "' will throw[^\n]*" + difference);
  };
  EXPECT_THAT(succeed({falx, "-Werror", "-c", "a.cpp"}),
              AllOf(warns("11", "captures_more", "captures 'extra'"), warns("12", "other_type", "'n' has another type"),
                    warns("13", "other_size", "'m.wide' has 16 bytes in the host pass and 8"),
                    warns("14", "other_offsets", "long double"), warns("17", "host_only", "does not have it"),
                    Not(HasSubstr("agreeing"))));
}

TEST_F(Frontend, PairsTheKernelsInsideOpenMpRegions) {
  write("a.cpp", R"(#include <sycl/sycl.hpp>
    template <class T> void go(sycl::queue& q, T* p) {
    #pragma omp parallel for
      for (int i = 0; i < 4; ++i) {
    #pragma omp task
        q.single_task([=] { p[i] = 4711; });
      }
    }
    template void go(sycl::queue&, int*);)");
  EXPECT_EQ(succeed({falx, "-fopenmp", "-c", "a.cpp", "--falx-ptx=a.ptx"}), "");
  EXPECT_THAT(read_file("a.ptx"), HasSubstr("4711"));
}

TEST_F(Frontend, PairsTheKernelsOfAHeaderThatEachPassFindsByAnotherPath) {
  write("launch.hpp", "inline void launch(sycl::queue& q, int* p) { q.single_task([=] { *p = 4711; }); }");
  fs::create_symlink("launch.hpp", "link.hpp");
  write("a.cpp", R"(#include <sycl/sycl.hpp>
    #ifdef __SYCL_DEVICE_ONLY__
    #include "link.hpp"
    #else
    #include "launch.hpp"
    #endif
    void go(sycl::queue& q, int* p) { launch(q, p); })");
  EXPECT_EQ(succeed({falx, "-c", "a.cpp", "--falx-ptx=a.ptx"}), "");
  EXPECT_THAT(read_file("a.ptx"), HasSubstr("4711"));
}

TEST_F(Frontend, TheToolkitsHeadersKeepTheirPlaceInTheDevicePass) {
  const std::string headers = installation().libdevice.parent_path() / "../../include";
  if (!fs::exists(headers + "/cuda.h")) GTEST_SKIP() << "needs the toolkit's headers";
  fs::create_directory("older");
  write("older/cuda.h", "#error this one comes second");
  write("a.cpp", "#include <sycl/sycl.hpp>\n#include <cuda.h>");
  succeed({falx, "-fsyntax-only", "a.cpp", "-I" + headers, "-Iolder"});
  succeed({falx, "-fsyntax-only", "a.cpp", "-I", headers, "-isystem", "older"});
  succeed({"CPATH=:" + headers + ":older", falx, "-fsyntax-only", "a.cpp"});
}

TEST_F(Frontend, WarnsOfACaptureThatIsNotDeviceCopyable) {
  write("a.cpp", R"(#include <sycl/sycl.hpp>
    struct counted { counted(const counted&) {} };
    struct vouched { vouched(const vouched&) {} };
    template <> struct sycl::is_device_copyable<vouched> : std::true_type {};
    struct holder { counted parts[2]; };
    void go(sycl::handler& h, const holder& bad, const std::tuple<vouched, int>& good, const sycl::stream& out) {
      h.single_task<class first>([bad] { (void)bad; });
      h.single_task<class second>([good, out] { (void)good, (void)out; });
    })");
  EXPECT_THAT(succeed({falx, "-Werror", "-c", "a.cpp"}),
              AllOf(HasSubstr("first' holds a 'counted', which is not device copyable"), Not(HasSubstr("second"))));
}

TEST_F(Frontend, AttributesAndPropertiesBecomeLaunchBounds) {
  write("a.cpp", R"(#include <sycl/sycl.hpp>
    #if defined(reqd_sub_group_size) || defined(intel_reqd_sub_group_size)
    #error an attribute is a macro
    #endif
    namespace ext = sycl::ext::oneapi::experimental;
    [[sycl::no_such_thing]] void go(sycl::handler& h, sycl::nd_range<2> space, int* p) {
      h.parallel_for(space, [=](sycl::nd_item<2>) [[sycl::reqd_work_group_size(3, 32), intel::min_work_groups_per_cu(5),
                                                    intel::kernel_args_restrict, sycl::vec_type_hint(float)]] { *p = 1; });
      h.parallel_for(space, ext::properties{ext::max_linear_work_group_size<160>}, [=](sycl::nd_item<2>) { *p = 2; });
    })");
  const std::string messages = succeed({falx, "-c", "a.cpp", "--falx-ptx=a.ptx"});
  EXPECT_THAT(messages, AllOf(HasSubstr("unknown attribute 'sycl::no_such_thing'"), HasSubstr("1 warning generated")));
  EXPECT_THAT(read_file("a.ptx"),
              AllOf(HasSubstr(".maxntid 96"), HasSubstr(".minnctapersm 5"), HasSubstr(".maxntid 160")));
}

TEST_F(Frontend, AnErrorOfLlvmNamesTheKernelAndItsLine) {
  write("a.cpp", R"(#include <sycl/sycl.hpp>
    void go(sycl::handler& h, __int128* p) { h.single_task<class wide>([=] { __atomic_fetch_add(p, 1, 0); }); })");
  EXPECT_THAT(fail({falx, "-w", "-c", "a.cpp"}),
              ::testing::MatchesRegex("a.cpp:2:[0-9]+: error: kernel 'wide' cannot be compiled for the GPU[^\n]*\n"));
}

TEST_F(Frontend, RefusesAnAttributeWithWrongArguments) {
  write("a.cpp", R"(#include <sycl/sycl.hpp>
    template <int N> void go(sycl::handler& h) { h.single_task([] () [[sycl::reqd_work_group_size(N)]] {}); }
    void start(sycl::handler& h) { go<0>(h); h.single_task([] () [[sycl::reqd_sub_group_size(1, 2)]] {}); })");
  EXPECT_THAT(
      fail({falx, "--falx-targets=cpu", "-fsyntax-only", "a.cpp"}),
      AllOf(HasSubstr("reqd_work_group_size takes one to three positive"), HasSubstr("reqd_sub_group_size takes one")));
}

} // namespace
} // namespace falx::detail::driver
