// The members that extensions add to sycl::handler and sycl::queue. Their other names are in ext/.
#pragma once

#include <falx/api/event.hpp>
#include <falx/api/images/copies.hpp>
#include <falx/api/interop.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace sycl::ext::oneapi::experimental {

enum class graph_state { modifiable, executable };
enum class queue_state { executing, recording };

template <graph_state State = graph_state::modifiable> class command_graph;

} // namespace sycl::ext::oneapi::experimental

namespace falx::detail {

using modifiable_graph = sycl::ext::oneapi::experimental::command_graph<>;
using executable_graph =
    sycl::ext::oneapi::experimental::command_graph<sycl::ext::oneapi::experimental::graph_state::executable>;

/// A rectangle of elements in USM or host memory. The pitches that go with it count elements too.
struct rectangle {
  std::size_t element_bytes;
  std::size_t width;
  std::size_t height;
};

/// As a base, it also makes argument-dependent lookup search falx::detail for a handler.
class handler_extensions {
public:
  void ext_oneapi_barrier();
  void ext_oneapi_barrier(event_list after);

  void ext_oneapi_memcpy2d(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, std::size_t width,
                           std::size_t height) {
    copy_rectangle(to, to_pitch, from, from_pitch, {1, width, height});
  }
  template <class T>
  void ext_oneapi_copy2d(const T* from, std::size_t from_pitch, T* to, std::size_t to_pitch, std::size_t width,
                         std::size_t height) {
    copy_rectangle(to, to_pitch, from, from_pitch, {sizeof(T), width, height});
  }
  void ext_oneapi_memset2d(void* to, std::size_t pitch, int value, std::size_t width, std::size_t height) {
    ext_oneapi_fill2d(to, pitch, static_cast<unsigned char>(value), width, height);
  }
  template <class T>
  void ext_oneapi_fill2d(void* to, std::size_t pitch, const T& pattern, std::size_t width, std::size_t height) {
    fill_rectangle(to, pitch, std::addressof(pattern), {sizeof(T), width, height});
  }

  template <std::invocable<sycl::interop_handle> Enqueue> void ext_codeplay_enqueue_native_command(Enqueue&& enqueue) {
    using object = std::decay_t<Enqueue>;
    set_native_command(
        adopt_object(new object(std::forward<Enqueue>(enqueue)), [](void* copy) { delete static_cast<object*>(copy); }),
        sizeof(object), described::places_of<object>,
        [](void* copy, sycl::interop_handle handle) { (*static_cast<object*>(copy))(std::move(handle)); });
  }

  void ext_oneapi_graph(const executable_graph& graph);

#define FALX_DETAIL_DECLARE(PARAMETERS, ...) void ext_oneapi_copy PARAMETERS;
  FALX_DETAIL_IMAGE_COPIES(FALX_DETAIL_DECLARE)
#undef FALX_DETAIL_DECLARE

private:
  friend sycl::handler;
  friend class queue_extensions;
  handler_extensions() = default;

  sycl::handler& self();
  void copy_rectangle(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, rectangle shape);
  void fill_rectangle(void* to, std::size_t pitch, const void* pattern, rectangle shape);
  void set_native_command(std::shared_ptr<void> object, std::size_t bytes, const object_places& places,
                          void (*call)(void*, sycl::interop_handle));
};

class queue_extensions {
public:
  sycl::event ext_oneapi_submit_barrier();
  sycl::event ext_oneapi_submit_barrier(event_list after);

  /// Commands go to the device when they are submitted, so there is nothing to prod.
  void ext_oneapi_prod() const {}

  // These throw errc::invalid unless the queue is in order.
  std::optional<sycl::event> ext_oneapi_get_last_event() const;
  void ext_oneapi_set_external_event(const sycl::event& other);

  sycl::event ext_oneapi_memcpy2d(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                                  std::size_t width, std::size_t height, event_list after = {}) {
    return copy_rectangle(to, to_pitch, from, from_pitch, {1, width, height}, after);
  }
  template <class T>
  sycl::event ext_oneapi_copy2d(const T* from, std::size_t from_pitch, T* to, std::size_t to_pitch, std::size_t width,
                                std::size_t height, event_list after = {}) {
    return copy_rectangle(to, to_pitch, from, from_pitch, {sizeof(T), width, height}, after);
  }
  sycl::event ext_oneapi_memset2d(void* to, std::size_t pitch, int value, std::size_t width, std::size_t height,
                                  event_list after = {}) {
    return ext_oneapi_fill2d(to, pitch, static_cast<unsigned char>(value), width, height, after);
  }
  template <class T>
  sycl::event ext_oneapi_fill2d(void* to, std::size_t pitch, const T& pattern, std::size_t width, std::size_t height,
                                event_list after = {}) {
    return fill_rectangle(to, pitch, std::addressof(pattern), {sizeof(T), width, height}, after);
  }

#define FALX_DETAIL_DECLARE(PARAMETERS, ...)                                                                           \
  sycl::event ext_oneapi_copy(FALX_DETAIL_UNWRAP PARAMETERS, event_list after = {});
  FALX_DETAIL_IMAGE_COPIES(FALX_DETAIL_DECLARE)
#undef FALX_DETAIL_DECLARE

  sycl::event ext_oneapi_graph(const executable_graph& graph, event_list after = {});
  sycl::ext::oneapi::experimental::queue_state ext_oneapi_get_state() const;

  /// Throws errc::invalid unless the queue is recording.
  modifiable_graph ext_oneapi_get_graph() const;

private:
  friend sycl::queue;
  queue_extensions() = default;

  sycl::queue& self();
  const sycl::queue& self() const;
  sycl::event copy_rectangle(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, rectangle shape,
                             event_list after);
  sycl::event fill_rectangle(void* to, std::size_t pitch, const void* pattern, rectangle shape, event_list after);
};

} // namespace falx::detail
