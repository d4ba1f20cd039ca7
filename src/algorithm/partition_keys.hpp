// Partitions integers with vector instructions.
#pragma once

#include <cstddef>
#include <cstdint>

namespace falx::detail::cpu {

// Each puts first the keys with `(key ^ flip) < bound`, and says how many those are.
std::size_t partition_keys(std::int16_t* keys, std::size_t count, std::int16_t flip, std::int16_t bound);
std::size_t partition_keys(std::int32_t* keys, std::size_t count, std::int32_t flip, std::int32_t bound);
std::size_t partition_keys(std::int64_t* keys, std::size_t count, std::int64_t flip, std::int64_t bound);

} // namespace falx::detail::cpu
