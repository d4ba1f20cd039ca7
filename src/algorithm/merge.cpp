#include <falx/algorithm/cpu/merge.hpp>

#include <algorithm>
#include <vector>

namespace falx::detail::cpu {

void merge_in_parts(workers team, merge_part whole, callback<bool(std::size_t, std::size_t)> right_first,
                    callback<void(merge_part)> run) {
  const std::size_t left_count = whole.left_end - whole.left;
  const std::size_t right_count = whole.right_end - whole.right;
  const std::size_t count = left_count + right_count;
  const blocks parts{count, std::max<std::size_t>(count / (4 * team.size()) + 1, 8192)};
  if (team.size() == 1 || parts.number() <= 1) return run(whole);

  std::vector<std::size_t> cuts(parts.number() + 1);
  for (std::size_t part = 0; part < parts.number(); ++part) {
    // Searching on from the previous cut keeps the parts disjoint even if the sequences are not sorted.
    const std::size_t i = cuts[part];
    const std::size_t j = parts.begin(part) - i;
    cuts[part + 1] = i + algo::merge_split(left_count - i, right_count - j, parts.end(part) - parts.begin(part),
                                           [&](std::size_t left, std::size_t right) {
                                             return right_first(whole.left + i + left, whole.right + j + right);
                                           });
  }
  team.each(parts.number(), [&](std::size_t part) {
    run({whole.left + cuts[part], whole.left + cuts[part + 1], whole.right + parts.begin(part) - cuts[part],
         whole.right + parts.end(part) - cuts[part + 1], whole.out + parts.begin(part)});
  });
}

} // namespace falx::detail::cpu
