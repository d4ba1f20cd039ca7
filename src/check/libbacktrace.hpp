// The three functions of libbacktrace that Falx calls. Most systems have the library without its header.
#pragma once

#include <cstdint>

#ifndef FALX_BACKTRACE_PREFIX
#define FALX_BACKTRACE_PREFIX
#endif

namespace falx::detail::check {

struct backtrace_state;

using on_error = void (*)(void* data, const char* message, int error);
/// These two return zero to hear of more.
using on_line = int (*)(void* data, std::uintptr_t address, const char* file, int line, const char* function);
using on_frame = int (*)(void* data, std::uintptr_t address);

backtrace_state* backtrace_create_state(const char* program, int is_threaded, on_error,
                                        void* data) asm(FALX_BACKTRACE_PREFIX "backtrace_create_state");
int backtrace_pcinfo(backtrace_state*, std::uintptr_t address, on_line, on_error,
                     void* data) asm(FALX_BACKTRACE_PREFIX "backtrace_pcinfo");
int backtrace_simple(backtrace_state*, int skipped_frames, on_frame, on_error,
                     void* data) asm(FALX_BACKTRACE_PREFIX "backtrace_simple");

} // namespace falx::detail::check
