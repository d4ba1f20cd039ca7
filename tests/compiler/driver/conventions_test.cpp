// The habits that builds bring from other compilers.
#include "workspace.hpp"

namespace falx::detail::driver {
namespace {

using Conventions = workspace;
using GpuConventions = gpu_workspace;

TEST_F(Conventions, DpcppsComeOnlyOnRequest) {
  const std::string dpcpp = FALX_PREFIX "/bin/falx-dpc++";
  write("a.cpp", R"(#if !__has_include(<sycl/half_type.hpp>) || !defined(SYCL_LANGUAGE_VERSION)
                    #error no conventions
                    #endif
                    #include <sycl/nd_item.hpp>
                    static_assert(__SYCL_COMPILER_VERSION > 20250000 && __LIBSYCL_MAJOR_VERSION >= 8);
                    #define __SYCL_ASPECT(NAME, ID) case sycl::aspect::NAME: return #NAME;
                    const char* name_of(sycl::aspect which) {
                      switch (which) {
                      #include <sycl/info/aspects.def>
                      }
                      return "";
                    })");
  const arguments check{"-fsycl", "--falx-targets=cpu", "-Wno-sycl-strict", "-Wall", "-Werror", "a.cpp"};
  succeed(arguments{dpcpp, "-fsyntax-only"} + check);
  succeed(arguments{falx, "--falx-dpcpp", "-E"} + check);
  EXPECT_THAT(fail(arguments{falx, "-E"} + check), HasSubstr("no conventions"));

  EXPECT_THAT(succeed({dpcpp, "--version"}), ::testing::ContainsRegex("^Falx.*DPC\\+\\+ compiler 2025"));
  EXPECT_THAT(succeed({falx, "--version"}), Not(HasSubstr("DPC++")));
  EXPECT_TRUE(fs::equivalent(FALX_PREFIX "/lib/libsycl.so", FALX_PREFIX "/lib/libfalx.so"));
}

TEST_F(Conventions, OnlyAFileThatUsesFalxIsRaisedToCxx20) {
  write("plain.cpp", "// no sycl here\nint concept = 0;\nstatic_assert(__cplusplus == 201703L);");
  write("indirect.cpp", "#include \"kernel.hpp\"\nconst char* text = u8\"\";\nstatic_assert(__cplusplus >= 202002L);");
  for (const char* targets : {"--falx-targets=cpu", "--falx-cxx=g++", "-O0"}) {
    succeed({falx, targets, "-std=c++17", "-c", "plain.cpp"});
    EXPECT_THAT(succeed({falx, targets, "-std=c++17", "-E", "-dM", "indirect.cpp"}), HasSubstr("__cplusplus 202002"));
  }
  succeed({falx, "--falx-targets=cpu", "-std=c++17", "-fsyntax-only", "indirect.cpp"});
}

TEST_F(Conventions, LongSpellingsWork) {
  write("a.cpp", "int main() { return STATUS; }");
  succeed({falx, "--compile", "--define-macro", "STATUS=0", "a.cpp", "--output", "b.o"});
  succeed({falx, "b.o", "--output=program"});
  succeed({"./program"});
}

TEST_F(Conventions, WhatCannotWorkIsExplained) {
  write("a.cpp", "int main() {}");
  write("b.cu", "");
  EXPECT_THAT(fail({falx, "-stdlib=libc++", "a.cpp"}), HasSubstr("libstdc++"));
  EXPECT_THAT(fail({falx, "-static", "a.cpp"}), HasSubstr("shared library"));
  EXPECT_THAT(fail({falx, "-c", "b.cu"}), HasSubstr("nvcc -c"));
  EXPECT_THAT(fail({falx, "--acpp-targets=hip:gfx90a", "a.cpp"}), HasSubstr("no target 'hip:gfx90a'"));
}

TEST_F(Conventions, AToolchainThatIsNotThereIsIgnoredWithAWarning) {
  write("a.cpp", "#include <cstddef>\nstd::size_t size;");
  EXPECT_THAT(succeed({falx, "--gcc-toolchain=absent", "-c", "a.cpp"}), HasSubstr("no such folder"));
}

TEST_F(GpuConventions, HostFlagsStayOutOfTheDevicePass) {
  write("a.cpp", "// <sycl/sycl.hpp>\n#if defined(__SYCL_DEVICE_ONLY__) != defined(ON_DEVICE) || defined(ON_DEVICE) == "
                 "defined(ON_HOST)\n#error\n#endif\n");
  succeed({falx, "-c", "a.cpp", "-Werror", "-mlong-double-64", "-mfentry", "-mcmodel=large", "-mfpmath=sse",
           "-mtls-dialect=gnu2", "-mno-red-zone", "-fsplit-stack", "-fpatchable-function-entry=2",
           "-fzero-call-used-regs=all", "-fsplit-machine-functions", "-fopenmp", "-Xarch_host", "-DON_HOST",
           "-Xarch_device", "-DON_DEVICE"});
}

TEST_F(GpuConventions, TheModuleScanFindsTheHeaders) {
  write("a.cpp", "#include <sycl/nd_item.hpp>\nimport other;");
  std::string resources = succeed({falx, "-print-resource-dir"});
  resources.pop_back();
  const std::string tools = FALX_PREFIX "/bin/";
  // This is the form of CMake's command.
  const arguments scanner{tools + "clang-scan-deps-22.1", "-format=p1689", "--"};
  const arguments compiler{tools + "falx-dpc++", "-fsycl", "--falx-targets=cpu", "-std=c++20"};
  const arguments files{"-x", "c++", "a.cpp", "-c", "-o", "a.o", "-resource-dir", resources, "-MT", "a.ddi", "-MD"};
  EXPECT_THAT(succeed(scanner + compiler + files), HasSubstr("\"other\""));
}

} // namespace
} // namespace falx::detail::driver
