// falx++ as a stand-in for a compiler, and falx-info.
#include "workspace.hpp"

namespace falx::detail::driver {
namespace {

using Command = workspace;
using GpuCommand = gpu_workspace;

/// A file whose function `name` gives its PTX, in which a kernel stores `value`.
std::string storing(const std::string& name, const std::string& value) {
  return "#include \"kernel.hpp\"\nstatic void go(int* p) { kernel<class store>([=] { *p = " + value +
         "; }); }\nconst char* " + name + "() { go(nullptr); return own_ptx(); }\n";
}

const std::string printing = storing("ptx", "1234567") + "int main() { printf(\"%s\", ptx()); }\n";

TEST_F(Command, OddPathsAndValuesArriveUnchanged) {
  fs::create_directory("my \"héaders\"");
  write("my \"héaders\"/a b.hpp", "#include \"../kernel.hpp\"\n");
  write("l'été 1.cpp", "#include <a b.hpp>\nstatic_assert(sizeof(TEXT) == 15);\nint main() { printf(\"%s\", TEXT); }");
  succeed({falx, "-I", "my \"héaders\"", R"(-DTEXT="é 'b' \"c\" $x;")", "l'été 1.cpp", "-o", "mon \"prog\""});
  EXPECT_EQ(succeed({"./mon \"prog\""}), "é 'b' \"c\" $x;");
}

TEST_F(Command, AHeaderIsPrecompiledAndNeverLinked) {
  write("a.hpp", "inline int seven() { return 7; }");
  write("a.cpp", "int main() {}");
  succeed({falx, "-x", "c++-header", "a.hpp", "-o", "named.pch"});
  EXPECT_TRUE(fs::exists("named.pch"));
  EXPECT_FALSE(fs::exists("a.out"));
  succeed({falx, "a.hpp", "a.cpp"});
  EXPECT_TRUE(fs::exists("a.hpp.pch") || fs::exists("a.hpp.gch"));
  EXPECT_EQ(succeed({"./a.out"}), "");
}

TEST_F(Command, ReadsFilesOfArguments) {
  write("a b.cpp", "static_assert(sizeof(TEXT) == 4);");
  write("inner", R"(-DTEXT=\"x\ y\" 'a b.cpp')");
  write("outer", "-c\n@inner -o \"c d.o\"");
  succeed({falx, "@outer"});
  EXPECT_TRUE(fs::exists("c d.o"));
  write("loop", "@loop");
  EXPECT_THAT(fail({falx, "@loop"}), HasSubstr("@loop includes itself"));
  EXPECT_THAT(fail({falx, "@absent"}), HasSubstr("@absent"));
}

TEST_F(Command, RaisesTheStandardAndNeverLowersIt) {
  write("a.cpp", "__cplusplus");
  EXPECT_THAT(succeed({falx, "-E", "a.cpp"}), HasSubstr("202002L"));
  EXPECT_THAT(succeed({falx, "-std=c++17", "-include", "kernel.hpp", "-E", "-dM", "a.cpp"}), HasSubstr("plus 202002L"));
  EXPECT_THAT(succeed({falx, "-std=c++2b", "-E", "a.cpp"}), Not(HasSubstr("202002L")));
}

TEST_F(Command, FastMathKeepsInfinities) {
  write("a.cpp", "fast=__FAST_MATH__ finite=__FINITE_MATH_ONLY__");
  for (const char* compiler : {"FALX_CXX=", "FALX_CXX=g++"}) {
    EXPECT_THAT(succeed({compiler, falx, "-ffast-math", "-E", "a.cpp"}), HasSubstr("fast=1 finite=0"));
    EXPECT_THAT(succeed({compiler, falx, "-Ofast", "-ffinite-math-only", "-E", "a.cpp"}), HasSubstr("finite=1"));
  }
}

TEST_F(Command, CompilesCAndTheStandardInput) {
  write("a.c", "int class(void) { return 0; }");
  succeed({falx, "-x", "c", "-c", "a.c"});
  write("b.txt", printing);
  succeed({"sh", "-c", "\"$0\" -x c++ - -x none a.o <b.txt", falx});
  EXPECT_FALSE(succeed({"./a.out"}).empty());
}

TEST_F(Command, RejectsWhatItCannotUnderstand) {
  write("a.cpp", "int main() {}");
  EXPECT_THAT(fail({falx}), HasSubstr("no input files"));
  EXPECT_THAT(fail({falx, "absent.cpp"}), HasSubstr("absent.cpp"));
  EXPECT_THAT(fail({falx, "a.cpp", "-o"}), HasSubstr("-o needs a value"));
  EXPECT_THAT(fail({falx, "a.cpp", "--falx-chek"}), HasSubstr("'--falx-chek'"));
  EXPECT_THAT(fail({falx, "a.cpp", "--falx-targets=cpu,hip"}), AllOf(HasSubstr("'hip'"), HasSubstr("cpu,cuda")));
  EXPECT_THAT(fail({falx, "a.cpp", "--falx-targets="}), HasSubstr("unknown target"));
  EXPECT_THAT(fail({falx, "a.cpp", "--falx-targets=cuda:sm_9"}), AllOf(HasSubstr("'sm_9'"), HasSubstr("sm_90")));
  EXPECT_THAT(fail({falx, "-c", "a.cpp", "a.cpp", "-o", "a.o"}), HasSubstr("2 sources"));
  EXPECT_THAT(fail({"FALX_CXX=absent++", falx, "a.cpp"}), AllOf(HasSubstr("absent++"), HasSubstr("FALX_CXX")));
  EXPECT_THAT(fail({"FALX_CXX=" + falx, falx, "a.cpp"}), HasSubstr("falx++ itself"));
  EXPECT_THAT(fail({falx, "-c", "a.cpp", "-o", "./a.cpp"}), HasSubstr("also an input"));
  EXPECT_EQ(read_file("a.cpp"), "int main() {}");
}

TEST_F(Command, AFailedBuildLeavesNothingAndSaysEachErrorOnce) {
  write("good.cpp", storing("good", "1"));
  write("bad.cpp", storing("bad", "undeclared"));
  const std::string text = fail({falx, "good.cpp", "bad.cpp", "-o", "program"});
  EXPECT_THAT(text, HasSubstr("error:"));
  EXPECT_EQ(text.find("error:"), text.rfind("error:"));
  fail({falx, "-c", "bad.cpp"});
  EXPECT_THAT(fail({falx, "good.cpp"}), HasSubstr("main"));
}

TEST_F(Command, AnInterruptedBuildLeavesNothing) {
  write("a.cpp", "#include <sycl/sycl.hpp>\nint main() {}");
  // This compiler writes a part of its output, and is still at work when the interrupt comes.
  write("cxx", "#!/bin/sh\nwhile [ \"$1\" != -o ]; do shift; done\necho part >\"$2\"\necho written\n"
               "kill -INT $PPID\nexec sleep 2\n");
  fs::permissions("cxx", fs::perms::owner_all);
  EXPECT_THAT(fail({falx, "--falx-cxx=./cxx", "a.cpp"}), HasSubstr("written"));
}

TEST_F(Command, AnotherClangGetsOneLineAboutWhatIsLost) {
  write("a.cpp", "// <sycl/sycl.hpp>\n");
  write("clang++-19", "#!/bin/sh\nexec g++ \"$@\"\n");
  fs::permissions("clang++-19", fs::perms::owner_all);
  EXPECT_THAT(succeed({falx, "--falx-cxx=./clang++-19", "-c", "a.cpp"}),
              ::testing::MatchesRegex("falx..: warning: [^\n]*no GPU code[^\n]*\n"));
  EXPECT_EQ(succeed({falx, "--falx-cxx=./clang++-19", "--falx-targets=cpu", "-c", "a.cpp"}), "");
}

TEST_F(GpuCommand, AKilledBuildLeavesNoHalfMadeObject) {
  write("a.cpp", printing);
  write("ld", "#!/bin/sh\nkill -KILL $PPID\n"); // the step after the host pass
  fs::permissions("ld", fs::perms::owner_all);
  fs::create_directory("left");
  EXPECT_NE(attempt({"sh", "-c", "TMPDIR=left PATH=.:$PATH \"$0\" -c a.cpp", falx}).status, 0);
  EXPECT_FALSE(fs::exists("a.o"));
}

TEST_F(GpuCommand, EachWarningOfEitherPassIsShownOnce) {
  write("a.cpp",
        printing + "#warning both\n#ifdef __SYCL_DEVICE_ONLY__\n#warning device\n#else\n#warning host\n#endif");
  for (const char* mode : {"-c", "-S", "-fsyntax-only"}) {
    const std::string text = succeed({falx, "--falx-targets=cuda:sm_80,cuda:sm_90", mode, "a.cpp"});
    for (const char* warning : {"warning: both", "warning: device", "warning: host"}) {
      EXPECT_THAT(text, HasSubstr(warning)) << mode;
      EXPECT_EQ(text.find(warning), text.rfind(warning)) << text;
    }
  }
}

TEST_F(Command, GxxGivesTheCpuAlone) {
  write("a.cpp", printing);
  EXPECT_THAT(succeed({"FALX_CXX=g++", falx, "-O2", "-fsycl", "--falx-report", "a.cpp"}), HasSubstr("use fibers"));
  EXPECT_EQ(succeed({"./a.out"}), "none");
  EXPECT_THAT(succeed({"FALX_CXX=g++", info}), HasSubstr("no GPU code"));
}

TEST_F(GpuCommand, OneMessageNamesWhatTheGpuTargetLacks) {
  write("a.cpp", printing);
  write("clang++-14", "#!/bin/sh\necho the compiler ran\n");
  fs::permissions("clang++-14", fs::perms::owner_all);
  const auto one_line = ::testing::MatchesRegex("[^\n]*\n");
  EXPECT_THAT(fail({"FALX_CXX=./clang++-14", falx, "--falx-targets=cpu,cuda", "a.cpp"}),
              AllOf(one_line, HasSubstr("needs clang 22"), HasSubstr("clang++-14")));
  EXPECT_THAT(fail({"CUDA_PATH=/absent", falx, "--falx-targets=cpu,cuda", "a.cpp"}),
              AllOf(one_line, HasSubstr("libdevice"), HasSubstr("/absent"), HasSubstr("CUDA_PATH")));
  succeed({"CUDA_PATH=/absent", falx, "a.cpp"});
  EXPECT_EQ(succeed({"./a.out"}), "none");
}

TEST_F(GpuCommand, EachFileOfAProgramAndItsLibrariesKeepsItsOwnCode) {
  write("a.cpp", storing("a", "1111111"));
  write("b.cpp", storing("b", "2222222"));
  write("c.cpp", storing("c", "3333333"));
  write("main.cpp", R"(extern "C" int puts(const char*); const char *a(), *b(), *c();
                       int main(int n, char**) { puts(n == 1 ? a() : n == 2 ? b() : c()); })");
  succeed({falx, "-c", "a.cpp"});
  succeed({"ar", "rc", "liba.a", "a.o"});
  succeed({falx, "-shared", "-fPIC", "b.cpp", "-o", "libb.so"});
  succeed({falx, "main.cpp", "c.cpp", "-L.", "-la", "./libb.so"});
  EXPECT_THAT(succeed({"./a.out"}), HasSubstr("1111111"));
  EXPECT_THAT(succeed({"./a.out", "b"}), HasSubstr("2222222"));
  EXPECT_THAT(succeed({"./a.out", "b", "c"}), HasSubstr("3333333"));
}

TEST_F(GpuCommand, GpuCodeSurvivesEveryWayToBuild) {
  write("a.cpp", printing);
  for (const arguments& flags :
       std::vector<arguments>{{"-O0", "-g"},
                              {"-O3", "-ffast-math", "-march=native", "-mtune=generic"},
                              {"-O1", "-fsanitize=address,undefined", "-fopenmp"},
                              {"-O2", "-flto", FALX_LTO_LINKER, "-D_FORTIFY_SOURCE=2", "-fstack-protector"},
                              {"-Os", "-ffunction-sections", "-Wl,--gc-sections", "-s"},
                              {"--coverage", "-fvisibility=hidden", "--falx-check"}}) {
    SCOPED_TRACE(flags[1]);
    EXPECT_EQ(succeed(arguments{falx, "-Wall", "-Werror", "a.cpp"} + flags), "");
    EXPECT_THAT(succeed({"ASAN_OPTIONS=detect_leaks=0", "./a.out"}), AllOf(HasSubstr("sm_70"), HasSubstr("1234567")));
  }
  succeed({falx, "-S", "a.cpp"});
  succeed({falx, "a.s", "-o", "assembled"});
  EXPECT_THAT(succeed({"./assembled"}), HasSubstr("1234567"));
  succeed({falx, "-c", "a.cpp", "-o", "/dev/null"});
}

TEST_F(GpuCommand, APrecompiledHeaderIsReadAsText) {
  write("a.cpp", "int main() { printf(\"%s\", own_ptx()); }");
  succeed({falx, "-x", "c++-header", "kernel.hpp", "-c", "-o", "kernel.hpp.pch"});
  succeed({falx, "-include", "kernel.hpp", "a.cpp"});
  EXPECT_EQ(succeed({"./a.out"}), "");
}

TEST_F(GpuCommand, MakefilesForDpcppWork) {
  write("a.cpp", printing);
  write("Makefile",
        "CXXFLAGS = -std=c++17 -Werror -fsycl -fsycl-unnamed-lambda -fsycl-targets=nvptx64-nvidia-cuda,spir64 "
        "-Xsycl-target-backend=nvptx64-nvidia-cuda --cuda-gpu-arch=sm_90 -fp-model=precise\n"
        "a: a.o\n\t$(CXX) $(CXXFLAGS) $^ -o $@ -lsycl\n");
  succeed({"make", "CXX=" + falx});
  EXPECT_THAT(succeed({"./a"}), HasSubstr(".target sm_90"));
}

TEST_F(GpuCommand, DependenciesHoldTheHeadersOfBothPasses) {
  write("host.hpp", "");
  write("device.hpp", "");
  write("a.cpp",
        printing + "#ifdef __SYCL_DEVICE_ONLY__\n#include \"device.hpp\"\n#else\n#include \"host.hpp\"\n#endif");
  succeed({falx, "-MMD", "-MP", "-c", "a.cpp", "-o", "my a.o"});
  write("Makefile", "include my\\ a.d\nmy\\ a.o:\n\t@echo stale\n");
  EXPECT_THAT(succeed({"make"}), Not(HasSubstr("stale")));
  for (const char* header : {"host.hpp", "device.hpp"})
    EXPECT_THAT(succeed({"make", "-W", header}), HasSubstr("stale")) << header;
  succeed({falx, "-MD", "a.cpp", "-o", "program"});
  EXPECT_THAT(read_file("program.d"), AllOf(::testing::StartsWith("program:"), HasSubstr("device.hpp")));
}

TEST_F(GpuCommand, AFileWithoutFalxHasNoDevicePass) {
  write("plain.cpp", "int main() {}");
  EXPECT_THAT(succeed({falx, "--falx-verbose", "-c", "plain.cpp"}), Not(HasSubstr("-fsycl-device-only")));
}

TEST_F(Command, TheCpuStandsInForAGpuOnRequest) {
  write("main.cpp", R"(
#include <sycl/sycl.hpp>
int main() {
  const sycl::device found{sycl::gpu_selector_v};
  return !(found == sycl::device{} && found.has(sycl::aspect::gpu) && !found.has(sycl::aspect::cpu) &&
           found.get_backend() == sycl::backend::ext_falx_cpu);
})");
  succeed({falx, "--falx-targets=cpu", "main.cpp", "-o", "main"});
  succeed({"FALX_DEVICE=cpu-as-gpu", "./main"});
}

TEST_F(Command, InfoNamesTheDevicesAndABadSetting) {
  EXPECT_THAT(succeed({"FALX_DEVICE=cpu", info}), AllOf(HasSubstr("cpu 0"), HasSubstr("(default)")));
  EXPECT_THAT(succeed({"CUDA_VISIBLE_DEVICES=", info}), HasSubstr("no GPU  "));
  EXPECT_THAT(fail({"FALX_DEVICE=tpu", info}), AllOf(HasSubstr("tpu"), HasSubstr("compiler")));
}

} // namespace
} // namespace falx::detail::driver
