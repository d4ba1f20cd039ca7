// Wraps images as host data: the structures of runtime/image.hpp, member by member.
#include "compiler/driver/link_status.hpp"
#include "compiler/link/kernel_table.hpp"
#include "compiler/link/link.hpp"
#include "compiler/link/llvm_tools.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/TargetSelect.h>

namespace falx::detail::device_link {
namespace {

std::string linked_symbol(const source_file& file) { return "__falx_linked_" + file.id; }

class host_data {
public:
  explicit host_data(const llvm::Triple& host) {
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllAsmPrinters();
    llvm::InitializeAllAsmParsers();
    m_machine = make_machine(host, "", "", llvm::CodeGenOptLevel::None);
    m_module.setTargetTriple(m_machine->getTargetTriple());
    m_module.setDataLayout(m_machine->createDataLayout());
  }

  void add_file(const source_file& file) {
    std::vector<llvm::Constant*> exports;
    for (const device_part& part : file.parts)
      if (!part.exported.empty()) exports.push_back(describe(part.exports, part.options, {}));
    const auto symbol = [&](const auto& variable) { return text(variable_symbol(file.id, variable)); };
    llvm::Constant* linked = null();
    if (llvm::any_of(file.parts, [](const device_part& part) { return !part.kernels.imports.empty(); }))
      linked = hidden(linked_symbol(file), nullptr);
    hidden("__falx_file", structure({images(file), list(exports), list_of(file.host.variables, symbol), linked}));

    // Only assembly can make a section that is not loaded with the program.
    if (const std::string packet = make_packet(file); !packet.empty())
      m_module.appendModuleInlineAsm(std::string(".pushsection ") + driver::packet_section +
                                     ",\"\",%progbits\n.asciz \"" + packet + "\"\n.popsection");
  }

  void add_linked(const source_file& file) { hidden(linked_symbol(file), images(file)); }

  std::string finish(bool as_bitcode) {
    return as_bitcode ? bitcode_of(m_module) : emit_code(m_module, *m_machine, llvm::CodeGenFileType::ObjectFile);
  }

private:
  llvm::Constant* images(const source_file& file) {
    return list_of(file.parts, [&](const device_part& part) {
      return describe(part.kernels, part.options, make_kernel_table(file.host, part));
    });
  }

  llvm::Constant* describe(const image& code, const target_options& options, const std::vector<table_row>& kernels) {
    return structure({m_values.getInt32(static_cast<unsigned>(options.format())),
                      m_values.getInt32(static_cast<unsigned>(options.architecture)), bytes(code.code),
                      bytes(from_base64(code.machine_code)),
                      list_of(kernels, [&](const table_row& each) { return describe(each); }),
                      list_of(code.variables, [&](const std::string& each) { return text(each); }),
                      m_values.getInt8(code.imports.empty() ? 0 : 1)});
  }

  llvm::Constant* describe(const table_row& kernel) {
    const auto move = [&](const object_move& each) {
      return structure({m_values.getInt32(each.from), m_values.getInt32(each.to), m_values.getInt32(each.bytes)});
    };
    const kernel_facts& facts = kernel.facts;
    return structure({text(facts.symbol), facts.refusal.empty() ? null() : text(facts.refusal),
                      list_of(kernel.pair.moves, move), m_values.getInt64(kernel.pair.object_bytes),
                      m_values.getInt64(facts.fixed_local_bytes), m_values.getInt64(facts.call_stack_bytes),
                      m_values.getInt64(facts.aspects), facts.code.empty() ? list({}) : bytes(from_base64(facts.code)),
                      m_values.getInt8(facts.can_fail ? 1 : 0), m_values.getInt8(facts.has_flat_groups ? 1 : 0),
                      list_of(facts.versions, [&](const version_facts& each) { return describe(each); })});
  }

  llvm::Constant* describe(const version_facts& version) {
    const auto word = [&](std::uint64_t each) { return m_values.getInt32(static_cast<unsigned>(each)); };
    const auto range = [&](const word_facts& each) {
      return structure({word(each.place), word(each.least), word(each.most)});
    };
    return structure({text(version.symbol), list_of(version.words, range), list_of(version.written_pointers, word),
                      list_of(version.read_pointers, word), m_values.getInt64(version.merged_groups),
                      m_values.getInt8(version.is_narrow ? 1 : 0), m_values.getInt8(version.is_roomy ? 1 : 0)});
  }

  llvm::Constant* null() { return llvm::Constant::getNullValue(m_values.getPtrTy()); }
  static llvm::Constant* structure(llvm::ArrayRef<llvm::Constant*> members) {
    return llvm::ConstantStruct::getAnon(members);
  }

  llvm::Constant* store(llvm::Constant* value) {
    auto* variable = new llvm::GlobalVariable(m_module, value->getType(), true, llvm::GlobalValue::PrivateLinkage,
                                              value, "falx.data");
    variable->setAlignment(llvm::Align(16));
    return variable;
  }

  /// Without a value it is a weak reference.
  llvm::Constant* hidden(const std::string& name, llvm::Constant* value) {
    using enum llvm::GlobalValue::LinkageTypes;
    auto* variable =
        new llvm::GlobalVariable(m_module, value != nullptr ? value->getType() : m_values.getInt8Ty(), true,
                                 value != nullptr ? ExternalLinkage : ExternalWeakLinkage, value, name);
    variable->setVisibility(llvm::GlobalValue::HiddenVisibility);
    variable->setAlignment(llvm::Align(16));
    return variable;
  }

  llvm::Constant* text(llvm::StringRef letters) {
    return store(llvm::ConstantDataArray::getString(m_context, letters));
  }

  // These make a falx::detail::table.
  llvm::Constant* bytes(llvm::StringRef data) { return structure({text(data), m_values.getInt64(data.size())}); }
  llvm::Constant* list(llvm::ArrayRef<llvm::Constant*> items) {
    if (items.empty()) return structure({null(), m_values.getInt64(0)});
    return structure({store(llvm::ConstantArray::get(llvm::ArrayType::get(items[0]->getType(), items.size()), items)),
                      m_values.getInt64(items.size())});
  }
  llvm::Constant* list_of(const auto& items, const auto& convert) {
    return list(llvm::to_vector_of<llvm::Constant*>(llvm::map_range(items, convert)));
  }

  llvm::LLVMContext m_context;
  llvm::Module m_module{"images", m_context};
  llvm::IRBuilder<> m_values{m_context};
  std::unique_ptr<llvm::TargetMachine> m_machine;
};

} // namespace

std::string embed(const source_file& file, const llvm::Triple& host, bool as_bitcode) {
  host_data data(host);
  data.add_file(file);
  return data.finish(as_bitcode);
}

std::string embed_linked(llvm::ArrayRef<source_file> files, const llvm::Triple& host) {
  host_data data(host);
  for (const source_file& file : files) data.add_linked(file);
  return data.finish(false);
}

} // namespace falx::detail::device_link
