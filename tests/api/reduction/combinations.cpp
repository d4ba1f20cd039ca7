// Types, operators, identities and kinds of launch, against a serial model.
#include "subjects.hpp"

namespace falx::test::reductions {
namespace {

/// Enough that a CPU task takes several steps, and that a GPU runs its unrolled loop.
constexpr std::size_t many_items = 1'300'000;
constexpr std::size_t some_items = 100'000;

TEST(ReductionModel, NumbersOverRange1) { check_ranges<numbers, 1>(many_items); }
TEST(ReductionModel, NumbersOverNdRange3) { check_nd_ranges<numbers, 3>(some_items); }
TEST(ReductionModel, UserTypesOverRange2) { check_ranges<user_types, 2>(many_items); }
TEST(ReductionModel, UserTypesOverNdRange1) { check_nd_ranges<user_types, 1>(some_items); }
TEST(ReductionModel, SmallRecordOverRange1) { check_ranges<small_record, 1>(2 * many_items); }
TEST(ReductionModel, SmallSpansOverRange3) { check_ranges<small_spans, 3>(many_items); }
TEST(ReductionModel, SmallSpansOverNdRange2) { check_nd_ranges<small_spans, 2>(some_items); }
TEST(ReductionModel, MoreSmallSpansOverRange1) { check_ranges<more_small_spans, 1>(some_items); }
TEST(ReductionModel, LargeSpansOverRange1) { check_ranges<large_spans, 1>(some_items); }
TEST(ReductionModel, LargeSpansOverNdRange1) { check_nd_ranges<large_spans, 1>(some_items); }

} // namespace
} // namespace falx::test::reductions
