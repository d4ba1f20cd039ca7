// One device pass of a file, with the first step of its device link.
#pragma once

#include "compiler/driver/flags.hpp"
#include "compiler/driver/link_status.hpp"
#include "compiler/driver/messages.hpp"

namespace falx::detail::driver {

/// It runs in the background. Its files in `folder` have one stem, and the device link's result is the ".part".
class device_pass {
public:
  device_pass(const setup& job, const argument& source, const gpu_target& target, const std::string& id,
              const temporary_folder& folder, bool lists_dependencies)
      : m_stem(folder / ("sm_" + std::to_string(target.architecture))),
        m_pass(device_command(job, source, target) + plugin_argument("describe", file(".json"))),
        m_link(device_link_command(job, "compile", file(".part")) + link_flags(job, target, id)),
        m_job({m_pass + arguments{"-c", "-emit-llvm", "-o", file(".bc")} +
                   dependency_flags(job.line, lists_dependencies ? file(".d") : ""),
               m_link + arguments{"--can-retry", file(".bc")}},
              file(".log")) {}

  std::string file(const char* extension) const { return m_stem + extension; }

  /// Throws tool_failure if it has failed.
  void finish(message_filter& messages) {
    int status = m_job.finish();
    messages.print_new(file(".log"));
    if (status == unreadable_bitcode) status = retry({}, {"--can-retry"});
    if (status == needs_lines) status = retry({"-gline-directives-only"}, {});
    messages.print_new(file(".log"));
    if (status != 0) throw tool_failure{status};
  }

private:
  arguments link_flags(const setup& job, const gpu_target& target, const std::string& id) const {
    arguments flags{"--id=" + id, "--description=" + file(".json"),
                    "--architecture=" + std::to_string(target.architecture),
                    "--isa-version=" + std::to_string(target.ptx_version)};
    if (target.assembles) flags.emplace_back("--assemble");
    for (const std::string& flag : job.line.ptxas_flags) flags.push_back("--ptxas-flag=" + flag);
    if (fs::path saved = job.line.ptx_file; !saved.empty()) {
      if (&target != job.gpu_targets.data()) saved.replace_extension(fs::path(m_stem).filename() += saved.extension());
      flags.push_back("--save-ptx=" + saved.string());
    }
    return flags;
  }

  int retry(const arguments& for_pass, const arguments& for_link) const {
    fs::remove(file(".log"));
    const int status =
        run_logged(m_pass + for_pass + arguments{"-w", "-S", "-emit-llvm", "-o", file(".ll")}, file(".log"));
    return status != 0 ? status : run_logged(m_link + for_link + arguments{file(".ll")}, file(".log"));
  }

  std::string m_stem;
  arguments m_pass;
  arguments m_link;
  background_job m_job;
};

} // namespace falx::detail::driver
