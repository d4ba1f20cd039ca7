#include "compiler/driver/module_scan.hpp"

#include "compiler/driver/flags.hpp"

#include <algorithm>
#include <stdexcept>

namespace falx::detail::driver {

void scan_modules(const arguments& words) {
  const fs::path scanner = installation().clang.replace_filename("clang-scan-deps");
  if (!fs::exists(scanner))
    throw std::runtime_error(scanner.string() + " is missing: install clang-tools-22, or give CMake "
                                                "-DCMAKE_CXX_SCAN_FOR_MODULES=OFF");
  const auto separator = std::ranges::find(words, "--");
  const bool for_falx = words.end() - separator > 1 && fs::path(separator[1]).filename().string().starts_with("falx");
  if (!for_falx) return run(arguments{scanner} + words);

  const setup job(with_implied_flags(arguments(separator + 1, words.end())));
  const auto source = std::ranges::find_if(job.line.items, &argument::is_source);
  if (source == job.line.items.end()) throw std::runtime_error("the command to scan names no source file");
  arguments command =
      arguments{scanner} + arguments(words.begin(), separator + 1) + host_command(job, *source, job.gpu);
  if (!job.line.output.empty()) command += {"-o", job.line.output};
  run(command);
}

} // namespace falx::detail::driver
