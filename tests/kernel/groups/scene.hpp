// Random launches, and the kinds of group that a kernel can make in them, each with a serial model of its members.
#pragma once

#include <support/support.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <random>
#include <utility>
#include <vector>

namespace falx::test::groups {

namespace ex = sycl::ext::oneapi::experimental;

/// Two work-groups of `width` items, each item with a label.
struct scene {
  std::size_t width;
  std::vector<std::uint32_t> labels;

  std::size_t items() const { return labels.size(); }
  sycl::nd_range<1> space() const { return {items(), width}; }
};

/// Sizes that are multiples of `unit`, with from one label for all items to a label for almost each.
inline std::vector<scene> random_scenes(std::mt19937& random, std::size_t unit) {
  std::vector<scene> scenes;
  for (const std::size_t wanted : {1, 2, 7, 16, 31, 32, 33, 40, 64, 96, 100, 128, 250, 256, 384, 1000, 1024}) {
    const std::size_t width = (wanted + unit - 1) / unit * unit;
    const std::uint32_t distinct = 1U << ((scenes.size() + 1) % 7);
    const auto offset = static_cast<std::uint32_t>(random());
    std::vector<std::uint32_t> labels(2 * width);
    for (std::uint32_t& label : labels) label = offset + static_cast<std::uint32_t>(random() % distinct);
    scenes.push_back({width, labels});
  }
  return scenes;
}

/// A kind of group has `with(item, label, body)`, which calls `body(group)`. Items of one work-group are in the same
/// group if they have the same `key(local id, label)`. The size of the work-group is a multiple of `unit`.
struct any_size {
  static constexpr std::size_t unit = 1;
};

using group_key = std::pair<std::size_t, std::uint32_t>;

struct work_groups : any_size {
  static void with(sycl::nd_item<1> item, std::uint32_t, auto body) { body(item.get_group()); }
  static group_key key(std::size_t, std::uint32_t) { return {}; }
};

struct sub_groups : any_size {
  static void with(sycl::nd_item<1> item, std::uint32_t, auto body) { body(item.get_sub_group()); }
  static group_key key(std::size_t id, std::uint32_t) { return {id / 32, 0}; }
};

struct halves : any_size {
  static void with(sycl::nd_item<1> item, std::uint32_t label, auto body) {
    body(ex::binary_partition(item.get_sub_group(), label % 3 == 0));
  }
  static group_key key(std::size_t id, std::uint32_t label) { return {id / 32, label % 3 == 0}; }
};

struct labeled : any_size {
  static void with(sycl::nd_item<1> item, std::uint32_t label, auto body) {
    body(labeled_partition(item.get_sub_group(), label));
  }
  static group_key key(std::size_t id, std::uint32_t label) { return {id / 32, label}; }
};

template <std::size_t Size> struct chunks {
  static constexpr std::size_t unit = Size;
  static void with(sycl::nd_item<1> item, std::uint32_t, auto body) {
    body(ex::chunked_partition<Size>(item.get_sub_group()));
  }
  static group_key key(std::size_t id, std::uint32_t) { return {id / Size, 0}; }
};

/// One tangle in each round of a loop.
struct tangles : any_size {
  static void with(sycl::nd_item<1> item, std::uint32_t label, auto body) {
    for (std::uint32_t round = 0; round < 3; ++round)
      if (label % 3 == round) body(ex::entangle(item.get_sub_group()));
  }
  static group_key key(std::size_t id, std::uint32_t label) { return {id / 32, label % 3}; }
};

/// The same kind in a kernel whose sub-groups have `Lanes` items.
template <unsigned Lanes, class Kind> struct sized : Kind {
  static group_key key(std::size_t id, std::uint32_t label) {
    constexpr bool spans_sub_group = Kind::unit == 1 && !std::is_same_v<Kind, work_groups>;
    return spans_sub_group ? group_key{id / Lanes, Kind::key(id, label).second} : Kind::key(id, label);
  }
};

template <class Kind> inline constexpr unsigned lanes_of = 32;
template <unsigned Lanes, class Kind> inline constexpr unsigned lanes_of<sized<Lanes, Kind>> = Lanes;

/// The global ids of the members of each group.
template <class Key> std::vector<std::vector<std::size_t>> model_groups(const scene& launch, Key key) {
  std::map<std::pair<std::size_t, group_key>, std::vector<std::size_t>> by_key;
  for (std::size_t i = 0; i < launch.items(); ++i)
    by_key[{i / launch.width, key(i % launch.width, launch.labels[i])}].push_back(i);
  std::vector<std::vector<std::size_t>> groups;
  for (auto& entry : by_key) groups.push_back(std::move(entry.second));
  return groups;
}

inline bool has_sub_groups_of(std::size_t size) {
  return std::ranges::count(make_queue().get_device().get_info<sycl::info::device::sub_group_sizes>(), size) != 0;
}

inline bool has_tangles() { return make_queue().get_device().has(sycl::aspect::ext_oneapi_tangle); }

} // namespace falx::test::groups
