// sycl_ext_oneapi_weak_object: a reference to a SYCL object that does not keep it alive.
#pragma once

#include <falx/api/fwd.hpp>
#include <falx/api/identity.hpp>
#include <falx/core/exception.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#define SYCL_EXT_ONEAPI_WEAK_OBJECT 1

namespace falx::detail {

template <class T>
concept Immortal =
    std::is_same_v<T, sycl::device> || std::is_same_v<T, sycl::platform> || std::is_same_v<T, sycl::kernel_id>;

} // namespace falx::detail

namespace sycl::ext::oneapi {

/// It holds a copy of the object from which the owning pointer was taken, and a weak pointer in that one's place.
template <class SyclObject> class weak_object {
  using access = falx::detail::with_identity<SyclObject>;
  static constexpr bool m_counted = requires(SyclObject& object) { access::owner_of(object).reset(); };
  static_assert(m_counted || falx::detail::Immortal<SyclObject>,
                "weak_object: the copies of an object that a kernel can capture are not counted, so it cannot expire; "
                "keep a weak_object of its buffer");

public:
  using object_type = SyclObject;

  constexpr weak_object() noexcept = default;
  weak_object(const SyclObject& object) noexcept : m_shell(object), m_can_expire(false) {
    if constexpr (m_counted) {
      auto& owner = access::owner_of(*m_shell);
      m_can_expire = owner != nullptr; // a default-constructed event has no owner
      m_owner = std::exchange(owner, nullptr);
    }
  }
  weak_object(const weak_object&) noexcept = default;
  weak_object(weak_object&& other) noexcept { swap(other); }
  weak_object& operator=(weak_object other) noexcept {
    swap(other);
    return *this;
  }
  ~weak_object() = default;

  void reset() noexcept { *this = weak_object(); }
  void swap(weak_object& other) noexcept {
    std::swap(m_shell, other.m_shell);
    std::swap(m_owner, other.m_owner);
    std::swap(m_can_expire, other.m_can_expire);
  }

  bool expired() const noexcept { return m_can_expire && m_owner.expired(); }

  std::optional<SyclObject> try_lock() const noexcept {
    const std::shared_ptr<const void> alive = m_owner.lock();
    if (m_can_expire && alive == nullptr) return std::nullopt;
    std::optional<SyclObject> object = m_shell;
    if constexpr (m_counted) {
      auto& owner = access::owner_of(*object);
      using state = typename std::remove_reference_t<decltype(owner)>::element_type;
      owner = std::const_pointer_cast<state>(std::static_pointer_cast<const state>(alive));
    }
    return object;
  }

  SyclObject lock() const {
    if (std::optional<SyclObject> object = try_lock()) return *std::move(object);
    falx::detail::fail(errc::invalid, "weak_object::lock: the object is gone, or there never was one; use try_lock");
  }

  bool owner_before(const weak_object& other) const noexcept {
    if (m_can_expire != other.m_can_expire) return m_can_expire;
    if (m_can_expire) return m_owner.owner_before(other.m_owner);
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): only what can expire may lack an object
    return std::less()(access::of(*m_shell), access::of(*other.m_shell));
  }

private:
  std::optional<SyclObject> m_shell;
  std::weak_ptr<const void> m_owner;
  bool m_can_expire = true;
};

template <class SyclObject> struct owner_less {
  bool operator()(const weak_object<SyclObject>& lhs, const weak_object<SyclObject>& rhs) const noexcept {
    return lhs.owner_before(rhs);
  }
};

} // namespace sycl::ext::oneapi
