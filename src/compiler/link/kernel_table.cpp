#include "compiler/link/kernel_table.hpp"

#include "compiler/link/link.hpp"

#include <llvm/ADT/StringMap.h>

#include <set>

namespace falx::detail::device_link {

std::vector<table_row> make_kernel_table(const description& host, const device_part& device) {
  llvm::StringMap<kernel_facts> facts;
  for (const kernel_facts& each : device.kernels.kernels) facts[each.symbol] = each;
  std::vector<table_row> rows;
  for (frontend::kernel_pair& pair : pair_kernels(host, device.described)) {
    table_row& row = rows.emplace_back(std::move(pair));
    if (!row.pair.difference.empty())
      row.facts.refusal = row.pair.difference;
    else if (row.facts = facts.lookup(row.pair.partner->symbol); row.facts.symbol.empty())
      row.facts.refusal = "the device pass has made no code of it";
  }
  return rows;
}

void report_disagreements(const source_file& file) {
  std::set<std::string> said; // architectures mostly agree
  for (const device_part& part : file.parts) {
    const std::vector<table_row> rows = make_kernel_table(file.host, part);
    for (const auto [kernel, row] : llvm::zip(file.host.kernels, rows)) {
      // The link of the program makes the image of a file that imports again.
      if (row.facts.refusal.empty() || row.facts.refusal.ends_with(unlinked_remedy)) continue;
      const char* where = part.options.format() == image_format::spirv ? "an OpenCL device: " : "a GPU: ";
      const std::string text = warning_about(kernel) + " will throw if it is launched on " + where + row.facts.refusal;
      if (said.insert(text).second) llvm::errs() << text << '\n';
    }
  }
}

} // namespace falx::detail::device_link
