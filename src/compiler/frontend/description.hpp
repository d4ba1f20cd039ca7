// What one pass knows of a file's kernels and device variables. The front-end plugin writes it as JSON, and the device
// link compares the host's with each device's.
#pragma once

#include <llvm/Support/JSON.h>

#include <cstdint>
#include <string>
#include <vector>

namespace falx::detail::frontend {

/// A base, a data member or a capture.
struct member_description {
  std::string name;
  std::uint64_t offset = 0;
  std::uint64_t type = 0;  ///< in description::types
  std::uint64_t count = 1; ///< of an array's elements, over all its dimensions
};

struct type_description {
  /// `closure`, `record`, `integer`, `floating`, `reference` for a capture whose one member is what it refers to, or
  /// `bytes` for a type that is not looked into.
  std::string kind;
  std::uint64_t bytes = 0;
  std::vector<member_description> members;
};

/// 4 bytes of a kernel's object.
struct likely_word {
  std::uint64_t offset = 0;
  std::uint64_t value = 0;
};

struct kernel_description {
  /// The same in every pass, whatever else that pass sees. Kernels of one source position may share it.
  std::string identity;
  std::string name_identity;             ///< of the kernel's name alone
  std::string title;                     ///< for messages
  std::string position;                  ///< file:line:column
  std::string symbol;                    ///< in a device pass
  std::uint64_t object = 0;              ///< in description::types
  std::uint64_t max_items = 0;           ///< in a work-group, by its attributes; 0 if they set no bound
  std::uint64_t min_groups_per_unit = 0; ///< likewise
  std::vector<likely_word> likely_words; ///< in a device pass
};

struct variable_description {
  std::string identity;
  std::string symbol;
};

struct description {
  std::vector<kernel_description> kernels; ///< the host's order is that of the kernel tables
  std::vector<variable_description> variables;
  std::vector<type_description> types;
};

/// The start of a warning.
inline std::string warning_about(const kernel_description& kernel) {
  return (kernel.position.empty() ? "falx++" : kernel.position) + ": warning: kernel '" + kernel.title + "'";
}

/// Each calls `visit(name, field)` for all fields, for both directions of the conversion.
void fields_of(member_description& it, auto visit) {
  visit("name", it.name), visit("offset", it.offset), visit("type", it.type), visit("count", it.count);
}
void fields_of(type_description& it, auto visit) {
  visit("kind", it.kind), visit("bytes", it.bytes), visit("members", it.members);
}
void fields_of(likely_word& it, auto visit) { visit("offset", it.offset), visit("value", it.value); }
void fields_of(kernel_description& it, auto visit) {
  visit("identity", it.identity), visit("name_identity", it.name_identity), visit("title", it.title);
  visit("position", it.position), visit("symbol", it.symbol), visit("object", it.object);
  visit("max_items", it.max_items), visit("min_groups_per_unit", it.min_groups_per_unit);
  visit("likely_words", it.likely_words);
}
void fields_of(variable_description& it, auto visit) { visit("identity", it.identity), visit("symbol", it.symbol); }
void fields_of(description& it, auto visit) {
  visit("kernels", it.kernels), visit("variables", it.variables), visit("types", it.types);
}

template <class T>
concept HasFields = requires(T& it) { fields_of(it, [](const char*, auto&) {}); };

template <HasFields T> llvm::json::Value toJSON(T it) {
  llvm::json::Object object;
  fields_of(it, [&](const char* name, auto& field) { object[name] = std::move(field); });
  return object;
}

template <HasFields T> bool fromJSON(const llvm::json::Value& value, T& it, llvm::json::Path path) {
  llvm::json::ObjectMapper object(value, path);
  bool whole = static_cast<bool>(object);
  fields_of(it, [&]<std::size_t Size>(const char (&name)[Size], auto& field) {
    whole = whole && object.map(llvm::StringLiteral::withInnerNUL(name), field);
  });
  return whole;
}

} // namespace falx::detail::frontend
