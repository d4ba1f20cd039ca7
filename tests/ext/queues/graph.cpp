#include "fixture.hpp"

#include <unistd.h>

#include <fstream>
#include <random>

namespace {

using syclex::command_graph;
using syclex::node_type;
using syclex::property::graph::updatable;
using syclex::property::node::depends_on;

TEST(CommandGraph, ARecordingRunsOnlyWhenItIsExecuted) {
  sycl::queue queue = make_queue(in_order);
  const device_array<int> number(queue, 1, 0);
  command_graph graph(queue);
  graph.begin_recording(queue);
  EXPECT_EQ(queue.ext_oneapi_get_graph(), graph);
  const sycl::event recorded = queue.submit(append_digit(number.data(), 1));
  queue.submit(append_digit(number.data(), 2));
  EXPECT_TRUE(throws(errc::invalid, {"end_recording"}, [&] { queue.wait(); }));
  EXPECT_TRUE(throws(errc::invalid, {"recorded"}, [&] { recorded.wait(); }));
  EXPECT_TRUE(throws(errc::invalid, {"end_recording"}, [&] { graph.add(); }));
  graph.end_recording();
  EXPECT_EQ(queue.ext_oneapi_get_state(), syclex::queue_state::executing);
  EXPECT_EQ(graph.get_root_nodes(), std::vector{syclex::node::get_node_from_event(recorded)});
  EXPECT_EQ(number.read()[0], 0);

  // The executions of one graph follow each other, whatever their queues, and outlive it.
  std::array queues{make_queue(), make_queue()};
  sycl::event last;
  {
    const auto runnable = graph.finalize();
    for (std::size_t i = 0; i < 4; ++i) last = queues[i % 2].ext_oneapi_graph(runnable);
  }
  last.wait();
  EXPECT_EQ(number.read()[0], 12121212);
}

TEST(CommandGraph, RandomGraphsEqualTheirSerialRun) {
  sycl::queue queue = make_queue();
  constexpr std::size_t count = 30;
  for (unsigned seed = 0; seed < 12; ++seed) {
    std::mt19937 random(seed);
    std::vector<unsigned> want(count, 1);
    const device_array<unsigned> values(queue, want);
    command_graph graph(queue);
    std::vector<syclex::node> nodes;
    std::vector<std::array<std::size_t, 2>> inputs;
    for (std::size_t i = 0; i < count; ++i) {
      const auto [a, b] = inputs.emplace_back(std::array<std::size_t, 2>{random() % (i + 1), random() % (i + 1)});
      nodes.push_back(graph.add([&, a = a, b = b](sycl::handler& commands) {
        commands.single_task([=, p = values.data()] { p[i] += 3 * p[a] + p[b]; });
      }));
      // Through an empty node, or with odd seeds a host task, which no device runs by itself.
      const syclex::node between =
          seed % 2 == 0 ? graph.add() : graph.add([](sycl::handler& commands) { commands.host_task([] {}); });
      graph.make_edge(between, nodes[i]);
      for (const std::size_t input : inputs[i])
        if (input != i) graph.make_edge(nodes[input], between);
    }
    const auto runnable = graph.finalize();
    for (int run = 0; run < 3; ++run) {
      syclex::execute_graph(queue, runnable);
      for (std::size_t i = 0; i < count; ++i) want[i] += 3 * want[inputs[i][0]] + want[inputs[i][1]];
    }
    ASSERT_EQ(values.read(), want) << "seed " << seed;
  }
}

TEST(CommandGraph, EventsAndBarriersBecomeEdges) {
  sycl::queue queue = make_queue();
  sycl::queue other = make_queue(in_order);
  const device_array<int> number(queue, 2, 0);
  const sycl::event outside = queue.single_task([] {});
  command_graph graph(queue.get_context(), queue.get_device());
  graph.begin_recording(queue);
  queue.submit(append_digit(number.data(), 1));
  queue.fill(number.data() + 1, 0x01020304, 1);
  other.ext_oneapi_submit_barrier({queue.ext_oneapi_submit_barrier()});
  EXPECT_EQ(other.ext_oneapi_get_state(), syclex::queue_state::recording) << "it was drawn in";
  other.submit(append_digit(number.data(), 2));
  EXPECT_TRUE(throws(errc::invalid, {"not recorded"}, [&] { queue.single_task(outside, [] {}); }));
  graph.end_recording();

  const std::vector<syclex::node> nodes = graph.get_nodes();
  ASSERT_EQ(nodes.size(), 5U);
  EXPECT_EQ(nodes[2].get_type(), node_type::ext_oneapi_barrier);
  EXPECT_EQ(nodes[2].get_predecessors(), (std::vector{nodes[0], nodes[1]}));
  EXPECT_EQ(nodes[3].get_successors(), std::vector{nodes[4]});
  EXPECT_TRUE(throws(errc::invalid, {"cycle"}, [&] { graph.make_edge(nodes[4], nodes[0]); }));
  queue.ext_oneapi_graph(graph.finalize());
  EXPECT_EQ(number.read(), (std::vector{12, 0x01020304}));
}

TEST(CommandGraph, BuffersOrderNodesAndMoveForThem) {
  for (const bool with_host_task : {false, true}) {
    sycl::queue queue = make_queue();
    sycl::buffer<int> number(1);
    const auto digit = [&](int value) {
      return [&number, value](sycl::handler& commands) {
        commands.single_task([=, own = sycl::accessor(number, commands)] { own[0] = own[0] * 10 + value; });
      };
    };
    EXPECT_TRUE(throws(errc::invalid, {"assume_buffer_outlives_graph"}, [&] { command_graph(queue).add(digit(1)); }));
    command_graph graph(queue, {syclex::property::graph::assume_buffer_outlives_graph()});
    graph.add(digit(1));
    if (with_host_task)
      graph.add([&](sycl::handler& commands) {
        commands.host_task([own = sycl::accessor(number, commands, sycl::read_write_host_task)] { own[0] += 1; });
      });
    graph.add(digit(3));
    const auto runnable = graph.finalize();
    sycl::host_accessor{number}[0] = 9;
    queue.ext_oneapi_graph(runnable);
    queue.submit(digit(5));
    queue.ext_oneapi_graph(runnable);
    EXPECT_EQ(sycl::host_accessor(number)[0], with_host_task ? 923523 : 913513);
  }
}

TEST(CommandGraph, CopiesReadTheHostsMemoryAtEachExecution) {
  sycl::queue queue = make_queue(in_order);
  using triple = std::array<char, 3>;
  const device_array<triple> memory(queue, 3);
  triple in{};
  std::array<triple, 3> out{};
  command_graph graph(queue);
  graph.begin_recording(queue);
  queue.fill(memory.data(), triple{'x', 'y', 'z'}, 3);
  queue.copy(&in, memory.data() + 1, 1);
  queue.copy(memory.data(), out.data(), 3);
  graph.end_recording();
  const auto runnable = graph.finalize();
  for (const char letter : {'a', 'b'}) {
    in = {letter};
    queue.ext_oneapi_graph(runnable).wait_and_throw();
    EXPECT_EQ(out, (std::array{triple{'x', 'y', 'z'}, in, triple{'x', 'y', 'z'}}));
  }
}

TEST(CommandGraph, ASubGraphRunsWhereItsNodeStands) {
  sycl::queue queue = make_queue();
  const device_array<int> number(queue, 1, 0);
  command_graph inner(queue);
  inner.add(append_digit(number.data(), 3), {depends_on(inner.add(append_digit(number.data(), 2)))});
  const auto child = inner.finalize();
  const auto nothing = command_graph(queue).finalize();
  command_graph outer(queue);
  const syclex::property::node::depends_on_all_leaves at_end;
  outer.add(append_digit(number.data(), 1));
  for (const auto* each : {&child, &nothing, &child})
    EXPECT_EQ(outer.add([&](sycl::handler& commands) { commands.ext_oneapi_graph(*each); }, {at_end}).get_type(),
              node_type::subgraph);
  outer.add(append_digit(number.data(), 4), {at_end});
  queue.ext_oneapi_graph(child, queue.ext_oneapi_graph(nothing, queue.ext_oneapi_graph(outer.finalize())));
  EXPECT_EQ(number.read()[0], 12323423);
}

TEST(CommandGraph, UpdatesChangeOnlyLaterExecutions) {
  sycl::queue queue = make_queue();
  const device_array<int> number(queue, 1, 0);
  command_graph graph(queue);
  syclex::dynamic_command_group choice(graph, {append_digit(number.data(), 1), append_digit(number.data(), 2)});
  const syclex::node changing = graph.add(choice);
  auto runnable = graph.finalize({updatable()});
  queue.ext_oneapi_graph(runnable);
  choice.set_active_index(1);
  queue.ext_oneapi_graph(runnable);
  runnable.update(changing);
  queue.ext_oneapi_graph(runnable);

  command_graph source(queue);
  source.add(append_digit(number.data(), 3));
  runnable.update(source);
  queue.ext_oneapi_graph(runnable);
  EXPECT_EQ(number.read()[0], 1123);

  EXPECT_TRUE(throws(errc::invalid, {"updatable"}, [&] { graph.finalize().update(source); }));
  EXPECT_TRUE(throws(errc::invalid, {"another graph"}, [&] { runnable.update(source.add()); }));
  EXPECT_TRUE(throws(errc::invalid, {"of 2 nodes"}, [&] { runnable.update(source); }));
  EXPECT_TRUE(throws(errc::invalid, {"index is 2"}, [&] { choice.set_active_index(2); }));
}

TEST(CommandGraph, AnExecutionIsTimedAsAWhole) {
  using namespace sycl::info::event_profiling;
  sycl::queue queue = make_queue(sycl::property::queue::enable_profiling{});
  command_graph graph(queue);
  graph.add([](sycl::handler& commands) { commands.host_task([] { usleep(20000); }); });
  const sycl::event done = queue.ext_oneapi_graph(graph.finalize());
  EXPECT_GE(done.get_profiling_info<command_end>() - done.get_profiling_info<command_start>(), 19'000'000U);
}

TEST(CommandGraph, IsPrintedForGraphviz) {
  sycl::queue queue = make_queue();
  command_graph graph(queue);
  graph.add([](sycl::handler& commands) { commands.single_task<class printed>([] {}); }, {depends_on(graph.add())});
  const std::string path = testing::TempDir() + "falx_graph_" + std::to_string(getpid()) + ".dot";
  graph.print_graph(path);
  std::string text;
  std::getline(std::ifstream(path), text, '\0');
  std::remove(path.c_str());
  EXPECT_TRUE(text.find("printed") != std::string::npos && text.find("0 -> 1") != std::string::npos) << text;
  EXPECT_TRUE(throws(errc::invalid, {".dot"}, [&] { graph.print_graph("graph.png"); }));
}

} // namespace
