#include "runtime/backend.hpp"

#include <falx/api/internals.hpp>

namespace sycl {

bool device::ext_oneapi_can_access_peer(const device& peer, ext::oneapi::peer_access kind) const {
  return peer != *this &&
         m_facts->operations->can_access_peer(*peer.m_facts, kind == ext::oneapi::peer_access::atomics_supported);
}

void device::ext_oneapi_enable_peer_access(const device& peer) const {
  if (!ext_oneapi_can_access_peer(peer))
    falx::detail::fail(errc::feature_not_supported,
                       "ext_oneapi_enable_peer_access: %s cannot reach the memory of %s as a peer; ask "
                       "ext_oneapi_can_access_peer first",
                       m_facts->name.c_str(), peer.m_facts->name.c_str());
  m_facts->operations->set_peer_access(*peer.m_facts, true);
}

void device::ext_oneapi_disable_peer_access(const device& peer) const {
  if (!ext_oneapi_can_access_peer(peer))
    falx::detail::fail(errc::invalid,
                       "ext_oneapi_disable_peer_access: %s has no access to %s; disable only what was enabled",
                       m_facts->name.c_str(), peer.m_facts->name.c_str());
  m_facts->operations->set_peer_access(*peer.m_facts, false);
}

} // namespace sycl
