// The device link. For each source file, falx++ calls compile() once for each device pass and then embed(). When it has
// linked a program, it calls link_across_files().
#pragma once

#include "compiler/link/products.hpp"
#include "compiler/link/target.hpp"

#include <llvm/Object/ObjectFile.h>

namespace falx::detail::device_link {

/// Makes the images of one device pass. Unless `saved_code` is empty, it says where to write their code.
device_part compile(llvm::Module& module, description described, const std::string& file_id,
                    const target_options& options, const toolchain& tools, const std::string& saved_code);

/// The images of the kernels, or of the SYCL_EXTERNAL functions, of a module that compile() has prepared.
enum class image_kind { kernels, exports };
image make_image(llvm::Module& module, image_kind kind, target& instructions);

/// Warns of each kernel that a device must refuse, since its pass disagrees with the host's.
void report_disagreements(const source_file& file);

/// An object file, or bitcode, that defines __falx_file of target/this_file.hpp.
std::string embed(const source_file& file, const llvm::Triple& host, bool as_bitcode);

/// An object file that gives each of `files` its device_file::linked.
std::string embed_linked(llvm::ArrayRef<source_file> files, const llvm::Triple& host);

/// The text of a section that tells link_across_files() of `file`, or none if it neither imports nor exports.
std::string make_packet(const source_file& file);

/// The files of `program` that call other files' functions, with those linked into their images.
std::vector<source_file> link_across_files(const llvm::object::ObjectFile& program, const toolchain& tools);

} // namespace falx::detail::device_link
