#include "runtime/scheduler/placer.hpp"

#include <gtest/gtest.h>

#include <bitset>
#include <random>
#include <set>

namespace {

using falx::detail::placement;
using falx::detail::placer;
using falx::detail::stream_position;

/// Streams as a device has them: a command comes after the one before it, after those whose events it waits for, and
/// after all that the host had seen complete.
class stream_model {
public:
  static constexpr std::size_t capacity = 200;

  explicit stream_model(std::size_t limit) : m_placer(limit) {}

  placement add(const std::vector<std::size_t>& after) {
    std::vector<stream_position> positions;
    positions.reserve(after.size());
    for (const std::size_t earlier : after) positions.push_back(m_positions[earlier]);
    placement made = m_placer.place(positions);
    commands& end = m_ends.at(made.position.stream);
    end |= m_complete;
    for (const std::size_t i : made.waits) {
      EXPECT_NE(positions.at(i).stream, made.position.stream) << "an event of its own stream";
      EXPECT_FALSE(m_complete[after[i]] && m_retired[after[i]]) << "an event that is known to be reached";
      end |= m_follows[after[i]];
    }
    m_follows.push_back(end.set(m_positions.size()));
    m_positions.push_back(made.position);
    return made;
  }

  void finish(std::size_t stream) {
    m_placer.retire(stream);
    m_complete |= m_ends.at(stream);
    for (std::size_t i = 0; i < m_positions.size(); ++i) m_retired[i] = m_retired[i] || m_positions[i].stream == stream;
  }

  bool is_after(std::size_t later, std::size_t earlier) const { return m_follows[later][earlier]; }
  std::size_t open_streams() const { return m_placer.open_streams(); }

private:
  using commands = std::bitset<capacity>;

  placer m_placer;
  std::vector<stream_position> m_positions;
  std::vector<commands> m_follows;
  std::array<commands, placer::max_streams> m_ends;
  commands m_complete;
  commands m_retired;
};

TEST(Placer, KeepsEveryDependencyOfARandomGraph) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const std::size_t limit = 1 + seed % placer::max_streams;
    const std::size_t reach = 1 + random() % 40;
    stream_model model(limit);
    for (std::size_t i = 0; i < stream_model::capacity; ++i) {
      std::vector<std::size_t> after(i == 0 ? 0 : random() % 5);
      for (std::size_t& each : after) each = i - 1 - random() % std::min(i, reach);
      const placement made = model.add(after);
      ASSERT_LT(made.position.stream, limit);
      ASSERT_LT(made.waits.size(), limit) << "more than one event of a stream";
      for (const std::size_t earlier : after) ASSERT_TRUE(model.is_after(i, earlier));
      if (random() % 10 == 0) model.finish(random() % model.open_streams());
    }
  }
}

TEST(Placer, InterleavedChainsKeepTheirStreamsAndNeedNoEvents) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    std::mt19937 random(seed);
    stream_model model(placer::max_streams);
    std::vector<std::vector<std::size_t>> ends(1 + seed % placer::max_streams);
    std::vector<std::size_t> chain_of;
    for (std::size_t i = 0; i < 100; ++i) {
      std::vector<std::size_t>& end = ends[chain_of.emplace_back(random() % ends.size())];
      const placement made = model.add(end);
      ASSERT_TRUE(made.waits.empty());
      ASSERT_EQ(made.continues_chain, !end.empty());
      for (std::size_t earlier = 0; earlier < i; ++earlier)
        ASSERT_EQ(model.is_after(i, earlier), chain_of[earlier] == chain_of[i]) << "seed " << seed;
      end = {i};
    }
  }
}

TEST(Placer, ReusesAnIdleStreamBeforeItOpensAnother) {
  stream_model model(placer::max_streams);
  for (int i = 0; i < 20; ++i) model.finish(model.add({}).position.stream);
  EXPECT_EQ(model.open_streams(), 1U);
}

TEST(Placer, SkipsAnEventThatAnotherWaitCovers) {
  stream_model model(placer::max_streams);
  model.add({});
  model.add({});
  model.add({0, 1});
  EXPECT_EQ(model.add({2}).waits.size(), 0U);
  EXPECT_EQ(model.add({3, 0, 1}).waits.size(), 0U);
}

} // namespace
