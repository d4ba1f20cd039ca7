#include "backends/cuda/failure_mailbox.hpp"

#include "runtime/failure_text.hpp"

#include <atomic>
#include <new>

namespace falx::detail::cuda {
namespace {

constexpr const char* preparing = "preparing for a kernel's errors";

} // namespace

failure_channel failure_mailbox::channel_for(const char* signature) {
  if (m_report == nullptr) {
    void* memory = nullptr;
    check(driver.allocate_host(&memory, sizeof(failure_report), host_memory_portable_and_mapped), preparing);
    m_report = new (memory) failure_report{};
  }
  return {claimed(), m_report, signature};
}

void failure_mailbox::deliver() {
  if (m_report == nullptr) return;
  const char* signature = std::atomic_ref(m_report->signature).load(std::memory_order_acquire);
  if (signature == nullptr) return;
  const sycl::exception error =
      kernel_failure(signature, m_report->item, describe_line(m_report->file, m_report->line), m_report->text);
  m_report->signature = nullptr;
  driver.set_32(claimed(), 0, 1, m_stream);
  throw error;
}

failure_mailbox::~failure_mailbox() {
  if (m_report == nullptr) return;
  driver.stream_wait(m_stream); // a kernel may still write the report
  driver.free_host(m_report);
}

} // namespace falx::detail::cuda
