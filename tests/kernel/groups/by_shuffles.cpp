// The GPU's algorithms, on the lanes of any device, so that a machine without a GPU tests them too.
#include "model.hpp"

namespace falx::test::groups {
namespace {

struct shuffled {
  static constexpr slot end = reduce_from_init;

  template <class T> static void run(auto g, const inputs<T>& in, auto op, T* out, T* room) {
    using method = detail::by_shuffles;
    using detail::members_of;
    const auto members = members_of(g);
    const std::size_t count = in.count();
    const auto after_init = [&](const T& x) { return static_cast<T>(op(in.init, x)); };
    out[reduce] = method::reduce(members, in.x, op);
    out[inclusive] = method::inclusive_scan(members, in.x, op);
    const T before = method::exclusive_scan(members, in.x, op);
    out[exclusive_from_init] = g.leader() ? in.init : after_init(before);
    out[selected] = method::select(members, in.x, in.label % members.size());
    out[broadcast] = method::broadcast(members, in.x, in.distance % members.size());
    out[joint_reduce_from_init] =
        count == 0 ? in.init : after_init(method::joint_reduce<T>(members, in.first, count, op));
    share_range(g, in, room);
    if (count != 0) method::joint_scan<true, T>(members, room, count, room, op);
    out[joint_inclusive_in_place] = in.sample(room, members.rank());
    method::joint_scan<false, T>(members, in.first, count, room + count, op, in.init);
    out[joint_exclusive_from_init] = in.sample(room + count, members.rank());
    out[joint_any] = in.vote(method::joint_any(members, in.first, count, equal_to<T>{in.init}));
  }
};

TEST(ByShuffles, KeepsOrderInWorkGroups) { check<shuffled, work_groups, maps<std::uint32_t>>(); }
TEST(ByShuffles, KeepsOrderInFragments) { check<shuffled, labeled, maps<std::uint32_t>>(); }
TEST(ByShuffles, SumsWorkGroups) { check<shuffled, work_groups, any_bits<std::uint32_t, sycl::plus<>>>(); }
TEST(ByShuffles, SumsSubGroups) { check<shuffled, sub_groups, small_sums<float>>(); }
TEST(ByShuffles, SumsChunks) { check<shuffled, chunks<4>, small_sums<float>>(); }

} // namespace
} // namespace falx::test::groups
