#include "compiler/frontend/pairing.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace falx::detail::frontend {
namespace {

/// Finds where each part of the device's object comes from in the host's. Members go by their names, so the passes may
/// capture in different orders, and the host may have more.
class layout_match {
public:
  layout_match(const description& host, const description& device) : m_host(host), m_device(device) {}

  /// Returns the difference that no move can bridge, or an empty string.
  std::string add(const member_description& host, const member_description& device, const std::string& path,
                  bool is_capture) {
    const type_description& from = m_host.types[host.type];
    const type_description& to = m_device.types[device.type];
    const member_description* absent = first_absent(from, to);
    if (absent != nullptr && to.kind == "closure") return "only the device pass captures '" + absent->name + "'";

    if (from.kind == "reference" && to.kind == "reference") { // no move can reach what it refers to
      layout_match inner(m_host, m_device);
      const std::string difference = inner.add(from.members[0], to.members[0], path, true);
      if (!difference.empty()) return difference;
      if (inner.is_rearranged()) return "'" + path + "' has another layout in the device pass";
    }

    const bool has_members = from.kind == to.kind && (to.kind == "closure" || to.kind == "record");
    if (!has_members || absent != nullptr || host.count != device.count) {
      // A type may well keep the same bytes under other names.
      const std::uint64_t bytes = to.bytes * device.count;
      if (from.bytes * host.count != bytes)
        return "'" + path + "' has " + std::to_string(from.bytes * host.count) + " bytes in the host pass and " +
               std::to_string(bytes) + " in the device pass";
      if (is_capture && from.kind != to.kind && from.kind != "record" && to.kind != "record")
        return "'" + path + "' has another type in the device pass";
      move(host.offset, device.offset, bytes);
      return {};
    }
    for (std::uint64_t i = 0; i < device.count; ++i) {
      for (member_description part : to.members) {
        member_description source = *find(from, part.name);
        source.offset += host.offset + (i * from.bytes);
        part.offset += device.offset + (i * to.bytes);
        // The path starts at the innermost capture, since what lies around that is mostly Falx's own.
        const bool captured = to.kind == "closure";
        std::string difference =
            add(source, part, captured || path.empty() ? part.name : path + "." + part.name, captured);
        if (!difference.empty()) return difference;
      }
    }
    return {};
  }

  bool is_rearranged() const {
    return llvm::any_of(moves, [](const object_move& each) { return each.from != each.to; });
  }

  std::vector<object_move> moves;

private:
  static const member_description* find(const type_description& type, const std::string& name) {
    const auto found = std::ranges::find(type.members, name, &member_description::name);
    return found != type.members.end() ? &*found : nullptr;
  }

  static const member_description* first_absent(const type_description& from, const type_description& to) {
    const auto found = llvm::find_if(to.members, [&](const auto& each) { return find(from, each.name) == nullptr; });
    return found != to.members.end() ? &*found : nullptr;
  }

  void move(std::uint64_t from, std::uint64_t to, std::uint64_t bytes) {
    const auto narrow = [](std::uint64_t number) { return static_cast<std::uint32_t>(number); };
    if (!moves.empty() && moves.back().from + moves.back().bytes == from && moves.back().to + moves.back().bytes == to)
      moves.back().bytes += narrow(bytes);
    else
      moves.push_back({narrow(from), narrow(to), narrow(bytes)});
  }

  const description& m_host;
  const description& m_device;
};

/// For each of the host's kernels, the device's; or null.
std::vector<const kernel_description*> find_partners(const description& host, const description& device) {
  std::vector<const kernel_description*> partners(host.kernels.size());
  std::set<const kernel_description*> taken;
  // Kernels that share an identity, as the lambdas of one macro do, pair up in their order if both passes have as many.
  // The second round is for a named kernel whose lambda is written once for each pass.
  for (const auto key : {&kernel_description::identity, &kernel_description::name_identity}) {
    std::map<std::string, std::pair<std::vector<std::size_t>, std::vector<const kernel_description*>>> groups;
    for (std::size_t i = 0; i < partners.size(); ++i)
      if (partners[i] == nullptr) groups[host.kernels[i].*key].first.push_back(i);
    for (const kernel_description& each : device.kernels)
      if (!taken.contains(&each)) groups[each.*key].second.push_back(&each);
    for (const auto& [on_host, on_device] : llvm::make_second_range(groups)) {
      if (on_host.size() != on_device.size() || (key == &kernel_description::name_identity && on_host.size() != 1))
        continue;
      for (const auto [index, partner] : llvm::zip(on_host, on_device)) taken.insert(partners[index] = partner);
    }
  }
  return partners;
}

} // namespace

std::vector<kernel_pair> pair_kernels(const description& host, const description& device) {
  std::vector<kernel_pair> pairs;
  const std::vector<const kernel_description*> partners = find_partners(host, device);
  for (const auto [kernel, partner] : llvm::zip(host.kernels, partners)) {
    kernel_pair& pair = pairs.emplace_back();
    pair.partner = partner;
    if (partner == nullptr) {
      pair.difference = "the device pass does not have it. Launch it with and without __SYCL_DEVICE_ONLY__";
      continue;
    }
    pair.object_bytes = device.types[partner->object].bytes;
    layout_match match(host, device);
    pair.difference = match.add({"", 0, kernel.object}, {"", 0, partner->object}, "", false);
    if (!pair.difference.empty())
      pair.difference += ". Capture the same data with and without __SYCL_DEVICE_ONLY__";
    else if (pair.object_bytes > host.types[kernel.object].bytes || match.is_rearranged())
      pair.moves = std::move(match.moves);
  }
  return pairs;
}

} // namespace falx::detail::frontend
