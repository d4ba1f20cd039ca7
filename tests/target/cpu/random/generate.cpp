// Writes random kernels that have no race and no undefined behaviour: generate FILE FIRST_SEED COUNT
#include <fstream>
#include <functional>
#include <iostream>
#include <random>
#include <string>
#include <vector>

namespace {

/// Among which items the control flow is the same.
enum class together { work_group, sub_group, none };

class kernel_writer {
public:
  explicit kernel_writer(unsigned seed) : m_random(seed), m_name("kernel_" + std::to_string(seed)) {
    m_dimensions = std::stoi(one_of({"1", "1", "1", "2", "2", "3"}));
    m_has_groups = below(5) != 0;
    m_has_lanes = m_has_groups && below(2) == 0;
    m_may_return = below(4) == 0;
    // Each of these keeps a part of a kernel out of vectors, so most kernels have none.
    m_has_locks = below(4) == 0;
    m_has_jumps_into_loops = below(8) == 0;
    m_calls_other_file = below(16) == 0;
    m_array_stride = one_of({"1", "1", "1", "1", "40", "2500"});
  }

  std::string entry() const {
    return "{" + std::to_string(m_dimensions) + ", " + (m_has_groups ? "over_groups<" : "over_range<") +
           std::to_string(m_dimensions) + ", " + m_name + ">},\n";
  }

  std::string definition() {
    const std::string last = std::to_string(m_dimensions - 1);
    std::string text = "struct " + m_name + " {\nstatic void run(auto item, const arguments& given";
    text += m_has_groups ? ", word* cells) {\n"
                           "const auto group = item.get_group();\n"
                           "[[maybe_unused]] const auto lanes = item.get_sub_group();\n"
                           "const std::size_t gid = item.get_global_linear_id();\n"
                           "[[maybe_unused]] const word own = item.get_local_linear_id(), x = item.get_local_id(" +
                               last +
                               "),\n"
                               "  size = group.get_local_linear_range(), place = group.get_group_linear_id();\n"
                               "cells[own] = own;\n"
                               "[[maybe_unused]] word* const spare = cells + size;\n"
                         : ") {\n"
                           "const std::size_t gid = item.get_linear_id();\n"
                           "[[maybe_unused]] const word own = gid, x = item[" +
                               last + "], size = given.items, place = 1;\n";
    text += "[[maybe_unused]] const auto [in, out, shared, items, a, b] = given;\n"
            "[[maybe_unused]] const int i = gid;\n"
            "[[maybe_unused]] word p[8] = {1, 2, 3}, u = place + a;\n"
            "word v0 = in[gid], v1 = own, v2 = a;\n";
    if (m_array_stride != "1")
      text += "constexpr word stride = " + m_array_stride +
              ";\nword large[16 * stride];\nfor (word k = 0; k < 16; ++k) large[k * stride] = own + k;\n";
    text += block(m_has_groups ? together::work_group : together::none, 0, 3 + below(4));
    return text + "out[gid] += v0 * 3 + v1 * 5 + v2 * 7 + u;\n}\n};\n";
  }

private:
  unsigned below(std::size_t count) { return static_cast<unsigned>(m_random() % count); }
  std::string one_of(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }

  /// In `pattern`: V is a variable, E an expression, U a uniform one, C a condition, I an index of the input,
  /// K a loop counter and N a small number. Each follows an @.
  std::string expand(const std::string& pattern, int depth = 0) {
    std::string text;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
      if (pattern[at] != '@') {
        text += pattern[at];
        continue;
      }
      switch (pattern[++at]) {
      case 'V': text += one_of({"v0", "v1", "v2"}); break;
      case 'N': text += std::to_string(1 + below(9)) + "U"; break;
      case 'K': text += m_counters.empty() ? "a" : one_of(m_counters); break;
      case 'U': text += expand(one_of({"u", "a", "b", "place", "size", "@N", "(u * @N + b)", "in[u % 64]"})); break;
      case 'C': text += expand(condition(), depth + 1); break;
      case 'I': text += expand(index(), depth + 1); break;
      default: text += expand(depth >= 2 ? one_of({"@V", "@V", "own", "@U", "@K"}) : expression(), depth + 1);
      }
    }
    return text;
  }

  std::string expression() {
    return one_of({"(@E + @E)", "(@E - @E)", "(@E * @E)", "(@E ^ @E)", "(@E >> @N)", "(@E / (@E | 1))", "(@E % a)",
                   "word(int(@E) / int(@V % 99 + 2))", "(@C ? @E : @E)", "sycl::min(@E, @E)", "in[@I]", "in[@I]",
                   "in[@I]", "word(@I)", "p[@E % 8]", "word(float(@E % 999) * 0.5F)", "@V",
                   "record_sum(in + (@I) % 2048)"});
  }

  std::string condition() {
    return one_of({"(@V % 2 == 0)", "(@E % 8 < 3)", "(@V < @V)", "(x < a)", "(x >= b)", "(own == @N)",
                   "(own < size / 2)", "(i < int(items - a))", "(word(i) != a)", "(i > 20 && @V % 4 != 0)",
                   "(u % 2 == 0 || x < 3)"});
  }

  /// Mostly nearly consecutive ones. No launch has more than 1024 items.
  std::string index() {
    return one_of({"gid",
                   "i + int(a)",
                   "word(i) + @K % 64",
                   "items - 1 - i",
                   "2 * i",
                   "3 * gid + 1",
                   "(i + 1) % int(items)",
                   "i / int(a)",
                   "word(i) % a",
                   "i % 32 + 64",
                   "i >> 5",
                   "word(i) ^ b",
                   "(own ^ @K) % 2048",
                   "word(i) | b",
                   "i & (b - 1)",
                   "i & b",
                   "std::uint8_t(i + a)",
                   "200 + std::int8_t(i)",
                   "sycl::clamp(i - 3, 0, int(items) - 1)",
                   "(i > 0 ? i - 1 : 0)",
                   "std::abs(i - int(a))",
                   "(word(i) - a) % 4096",
                   "(std::size_t(word(i) - a) >> 21)",
                   "@K % 32 * a + x",
                   "@V % 4096",
                   "x * b % 4096"});
  }

  std::string block(together flow, int depth, unsigned statements) {
    std::string text;
    while (statements-- > 0) text += statement(flow, depth) + "\n";
    return text;
  }

  std::string nested(together flow, int depth) { return "{\n" + block(flow, depth + 1, 1 + below(2)) + "}"; }

  std::string branch(const std::string& test, together flow, int depth) {
    std::string text = expand("if (" + test + ") ");
    text += nested(flow, depth);
    return below(2) == 0 ? text : text + " else " + nested(flow, depth);
  }

  /// In `header`, # is the counter.
  std::string loop(std::string header, together flow, int depth) {
    const std::string counter = "k" + std::to_string(depth);
    header = expand(header);
    for (std::size_t at = 0; (at = header.find('#')) != std::string::npos;) header.replace(at, 1, counter);
    m_counters.push_back(counter);
    std::string body = block(flow, depth + 1, 1 + below(2));
    if (flow == together::none) body += expand(one_of({"", "if (@C) break;\n", "if (@C) continue;\n"}));
    if (flow == together::work_group)
      body += expand(one_of({"", "", "if (@U % 3 == 0) break;\n", "if (@U % 3 == 0) continue;\n"}));
    body += block(flow, depth + 1, 1);
    m_counters.pop_back();
    return "for (word " + header + ") {\n" + body + "}";
  }

  /// Items make the same calls in the same order, but skip different rounds on the way.
  std::string uneven_loop(together flow, int depth) {
    const std::string counter = "k" + std::to_string(depth);
    // Once a loop is unrolled, its work-group barriers are different ones, and items that part there get an error.
    const std::string rounds = flow == together::sub_group && below(2) == 0 ? "4" : "a % 3 * 2";
    const std::string label = new_label();
    std::string text = expand(one_of({
        "for (word # = 0, tries = @V; # < 2;) { if (++tries % 3 != 0) continue; ++#; $ }",
        "for (word # = 0; # < " + rounds + "; ++#) { if ((# + own) % 2 == 0) continue; $ }",
        "{ word # = 0, tries = @V; " + label + ": if (++tries % 3 != 0) goto " + label + "; $ if (++# < 2) goto " +
            label + "; }",
    }));
    for (std::size_t at = 0; (at = text.find('#')) != std::string::npos;) text.replace(at, 1, counter);
    m_counters.push_back(counter);
    text.replace(text.find('$'), 1, nested(flow, depth));
    m_counters.pop_back();
    return text;
  }

  std::string new_label() { return "label" + std::to_string(m_labels++); }

  std::string jump(int depth) {
    const std::string label = new_label();
    const std::string first = nested(together::none, depth);
    const std::string second = nested(together::none, depth);
    const std::string leap = expand("if (@C) goto " + label + "; ");
    if (m_has_jumps_into_loops && below(2) == 0)
      return "{ word round = 0; " + leap + "for (; round < 2; ++round) { " + first + label + ": " + second + "} }";
    return "for (word round = 0; round < a % 3; ++round) { " + first + leap + "}" + second + label + ":;";
  }

  std::string plain_statement() {
    if (m_may_return && below(6) == 0) return expand("if (@C && @V % 4 == 0) return;");
    if (m_calls_other_file && below(3) == 0) return expand("@V += mix_elsewhere(@E);");
    if (m_array_stride != "1" && below(3) == 0)
      return expand("large[@E % 16 * stride] += @V; @V ^= large[@E % 16 * stride];");
    if (m_has_locks && below(3) == 0) return "add_total(shared, " + global_ticket() + ");";
    if (below(4) == 0)
      return expand(one_of({"relaxed<global>(shared->totals[@V % 16]) += @E;",
                            "relaxed<global>(shared->highest).fetch_max(@E);", "relaxed<global>(shared->bits) ^= @E;",
                            "relaxed<global, float>(shared->real_total) += float(@E % 4);",
                            "add_by_swapping<global>(shared->totals[@V % 16], @E);",
                            "add_total(shared, relaxed<global>(shared->tickets)++);",
                            ("{ const word own_value = @E; relaxed<global>(shared->swapped_out) += "
                             "relaxed<global>(shared->swapped).exchange(own_value); }")}));
    return expand(
        one_of({"@V = @E;", "@V += @E;", "@V += @E;", "@V ^= @E;", "p[@E % 8] += @V;", "out[items + gid] += @E;",
                "out[2 * items + (items - 1 - i)] += @E;", "out[3 * items + (i + a) % items] ^= @E;"}));
  }

  std::string lock() { return one_of({"by_exchange", "in_a_call", "by_bit", "by_test_and_swap", "through_memory"}); }
  std::string global_ticket() { return "next_ticket<" + lock() + ", global>(shared->lock, shared->count_under_lock)"; }

  /// Statements on the spare cells of local memory, which every item clears first and then finds final.
  std::string sharing_statement() {
    const std::string wait = "sycl::group_barrier(group); ";
    std::vector<std::string> choices{
        "const word got = relaxed<local>(spare[0])++; $ add_total(shared, got);",
        "const word got = swap_or_store<local>(@C, spare[0], spare[1], @E); relaxed<local>(spare[2]) += got; $ "
        "@V += spare[0] + spare[1] + spare[2];",
        "relaxed<local>(spare[@V % 2]).fetch_max(@E); add_by_swapping<local>(spare[2], @E); $ @V += spare[own % 3];"};
    if (m_has_locks)
      choices = {"const word got = " + global_ticket() + "; $ add_total(shared, got);",
                 "const word got = next_ticket<" + lock() + ", local>(spare[0], spare[1]); $ add_total(shared, got);"};
    if (m_has_locks && !m_may_return)
      choices.emplace_back(
          "while (ordered<local>(spare[0]).load() != own) {} const word got = spare[1]; spare[1] += @E; "
          "ordered<local>(spare[0]).store(own + 1); $ @V += got;");
    std::string text = expand(one_of(choices));
    text.replace(text.find('$'), 1, (m_has_lanes && below(2) == 0 ? "sycl::group_barrier(lanes); " : "") + wait);
    return "{ " + wait + "for (word k = 0; k < 3; ++k) relaxed<local>(spare[k]).store(0); " + wait + text + " }";
  }

  /// A collective that names a member gives an unspecified value once that has returned.
  std::string group_statement() {
    const std::string wait = "sycl::group_barrier(group); ";
    std::vector<std::string> choices{
        "u = u * 3 + @U;",
        "@V += from_neighbour(group, cells, @E);",
        wait + "cells[own] += @E; " + wait + "@V += cells[size - 1 - own];",
        wait + "if (own < size / 2) cells[own] += cells[size - 1 - own]; " + wait + "@V ^= cells[own / 2];",
        wait + "if (x " + one_of({"<", "<=", ">", ">=", "=="}) + " @U) cells[own] = @E; " + wait + "@V += cells[own];",
        wait + "if (int(x) < int(a) - 9) cells[own] += 1; " + wait + "u += cells[0];",
        wait + "relaxed<local>(cells[@E % size]) += @V; " + wait + "@V += cells[own];",
        "u += sycl::reduce_over_group(group, @E, sycl::plus<word>());",
        "@V += sycl::inclusive_scan_over_group(group, @E, sycl::plus<word>());"};
    if (!m_may_return) choices.emplace_back("@V += sycl::group_broadcast(group, @E, @U % size);");
    return expand(one_of(choices));
  }

  std::string lane_statement() {
    std::vector<std::string> choices{"sycl::group_barrier(lanes);",
                                     "@V += sycl::reduce_over_group(lanes, @E, sycl::maximum<word>());",
                                     "@V += sycl::inclusive_scan_over_group(lanes, @E, sycl::plus<word>());",
                                     "@V += sycl::any_of_group(lanes, @C);"};
    if (m_calls_other_file) choices.insert(choices.end(), 3, "@V += sum_elsewhere(lanes, @E);");
    if (!m_may_return)
      choices.insert(
          choices.end(),
          {"@V += sycl::select_from_group(lanes, @E, @E % lanes.get_local_linear_range());",
           "{ const word got = sycl::shift_group_right(lanes, @E, 3); if (own % 32 >= 3) @V += got; }",
           "{ const word got = sycl::permute_group_by_xor(lanes, @E, 4); if ((own ^ 4) < size) @V += got; }",
           "{ const bool side = @C; const auto part = sycl::ext::oneapi::experimental::get_ballot_group(lanes, side);"
           " if (side) @V += sycl::reduce_over_group(part, @E, sycl::plus<word>());"
           " else @V ^= sycl::exclusive_scan_over_group(part, @E, sycl::plus<word>()); }"});
    return expand(one_of(choices));
  }

  std::string statement(together flow, int depth) {
    const bool in_step = flow == together::work_group;
    const bool lanes_in_step = m_has_lanes && flow != together::none;
    std::vector<std::function<std::string()>> kinds(2, [&] { return plain_statement(); });
    if (in_step) kinds.insert(kinds.end(), 3, [&] { return group_statement(); });
    if (in_step) kinds.emplace_back([&] { return sharing_statement(); });
    if (lanes_in_step) kinds.insert(kinds.end(), 2, [&] { return lane_statement(); });
    if (depth < 3) {
      kinds.emplace_back([&] { return branch("@U % 2 == 0", flow, depth); });
      kinds.emplace_back(
          [&] { return loop(one_of({"# = 0, end = @U % 4; # < end; ++#", "# = b; # > 4; # /= 2"}), flow, depth); });
    }
    if (depth < 2) {
      kinds.emplace_back([&] { return branch("@C", together::none, depth); });
      kinds.emplace_back([&] {
        return loop(one_of({"# = 0, end = @V % 5; # < end; ++#", "# = x; # < 40; # += 16"}), together::none, depth);
      });
      kinds.emplace_back([&] { return jump(depth); });
      if (in_step) kinds.emplace_back([&] { return uneven_loop(flow, depth); });
      if (in_step) kinds.emplace_back([&] { return loop("# = own; # < 2 * size; # += size", flow, depth); });
      if (lanes_in_step) {
        kinds.emplace_back([&] { return uneven_loop(together::sub_group, depth); });
        kinds.emplace_back([&] { return branch("own / 32 % 2 == 0", together::sub_group, depth); });
        kinds.emplace_back([&] { return loop("# = 0; # <= own / 32 % 3; ++#", together::sub_group, depth); });
      }
    }
    return kinds[below(kinds.size())]();
  }

  std::mt19937 m_random;
  std::string m_name;
  int m_dimensions;
  bool m_has_groups;
  bool m_has_lanes;
  bool m_may_return;
  bool m_has_locks;
  bool m_has_jumps_into_loops;
  bool m_calls_other_file;
  std::string m_array_stride; ///< of the 16 elements in use of a large private array; 1 for none
  unsigned m_labels = 0;
  std::vector<std::string> m_counters;
};

} // namespace

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "usage: generate FILE FIRST_SEED COUNT\n";
    return 2;
  }
  std::ofstream file(argv[1]);
  file << "#include <target/cpu/random/kernels.hpp>\nnamespace falx::test::random_kernels {\nnamespace {\n";
  std::string entries;
  for (int index = 0; index < std::stoi(argv[3]); ++index) {
    kernel_writer writer(std::stoi(argv[2]) + index);
    file << writer.definition();
    entries += writer.entry();
  }
  file << "}\nstd::vector<entry> ENTRIES() {\nreturn {\n" << entries << "};\n}\n}\n";
  return file.good() ? 0 : 1;
}
