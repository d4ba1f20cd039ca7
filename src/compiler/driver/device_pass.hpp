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
      : m_is_optional(target.is_optional), m_stem(folder / target.name()),
        m_pass(device_command(job, source, target) + plugin_argument("describe", file(".json"))),
        m_link(device_link_command(job, "compile", file(".part")) + link_flags(job, target, id)),
        m_job({m_pass + arguments{starts_with_text(target) ? "-S" : "-c", "-emit-llvm", "-o", first_output(target)} +
                   dependency_flags(job.line, lists_dependencies ? file(".d") : ""),
               m_link + arguments{"--can-retry", first_output(target)}},
              file(".log")) {}

  std::string file(const char* extension) const { return m_stem + extension; }

  /// Throws tool_failure if it has failed, or returns false if it is optional.
  bool finish(message_filter& messages) {
    int status = m_job.finish();
    if (m_is_optional && status != 0) return false;
    messages.print_new(file(".log"));
    if (status == unreadable_bitcode) status = retry({}, {"--can-retry"});
    if (status == needs_lines) status = retry({"-gline-directives-only"}, {});
    messages.print_new(file(".log"));
    if (status != 0) throw tool_failure{status};
    return true;
  }

private:
  /// Clang's bitcode for SPIR-V is so often unreadable that trying it first does not pay.
  static bool starts_with_text(const gpu_target& target) { return target.format == image_format::spirv; }
  std::string first_output(const gpu_target& target) const { return file(starts_with_text(target) ? ".ll" : ".bc"); }

  arguments link_flags(const setup& job, const gpu_target& target, const std::string& id) const {
    arguments flags{"--id=" + id, "--description=" + file(".json"),
                    "--format=" + std::to_string(static_cast<unsigned>(target.format)),
                    "--architecture=" + std::to_string(target.architecture),
                    "--isa-version=" + std::to_string(target.ptx_version)};
    if (target.assembles) flags.emplace_back("--assemble");
    for (const std::string& flag : job.line.ptxas_flags) flags.push_back("--ptxas-flag=" + flag);
    if (target.format == image_format::spirv) {
      flags.push_back("--save-code=" + job.line.spirv_folder);
    } else if (fs::path saved = job.line.ptx_file; !saved.empty()) {
      if (&target != job.gpu_targets.data()) saved.replace_extension(fs::path(m_stem).filename() += saved.extension());
      flags.push_back("--save-code=" + saved.string());
    }
    return flags;
  }

  int retry(const arguments& for_pass, const arguments& for_link) const {
    fs::remove(file(".log"));
    const int status =
        run_logged(m_pass + for_pass + arguments{"-w", "-S", "-emit-llvm", "-o", file(".ll")}, file(".log"));
    return status != 0 ? status : run_logged(m_link + for_link + arguments{file(".ll")}, file(".log"));
  }

  bool m_is_optional;
  std::string m_stem;
  arguments m_pass;
  arguments m_link;
  background_job m_job;
};

} // namespace falx::detail::driver
