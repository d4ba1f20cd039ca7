// What compiles and what does not.
#include <falx/accessor.hpp>

#include <array>
#include <vector>

namespace rights_test {

namespace modes = falx::modes;
using falx::address_space;
using falx::mode_list;

struct large {
  std::array<double, 4> values;
};
struct large_by_value : large {};

} // namespace rights_test

template <> struct falx::read_by_value<rights_test::large_by_value> : std::true_type {};

namespace rights_test {

template <class Modes, class T = int> using with = falx::buffer_accessor<T, 1, Modes>;
template <class Modes, class T = int> using element = decltype(std::declval<with<Modes, T>>()[0]);

static_assert(std::same_as<element<modes::read>, int>);
static_assert(std::same_as<element<modes::read, large>, const large&>);
static_assert(std::same_as<element<modes::read, large_by_value>, const large_by_value>);
static_assert(std::same_as<element<modes::read_write>, int&>);
static_assert(std::same_as<element<mode_list<modes::read, modes::write>>, int>);
static_assert(std::is_trivially_copyable_v<with<modes::write>> && sizeof(with<modes::read>) <= 3 * sizeof(void*));

template <class Modes, class T = int>
concept Assigns = requires(with<Modes, T> a, T value) { a[0] = value; };
template <class Modes>
concept Reads = std::convertible_to<element<Modes>, int>;
template <class Modes>
concept Updates = requires(with<Modes> a) { a[0] += 1; };
template <class Modes>
concept CopiesAnElement = requires(with<Modes> a) { a[0] = a[1]; };
template <class Modes>
concept ReadsAnAssignment = requires(with<Modes> a, int value) { value = a[0] = 1; };

static_assert(Reads<modes::read> && !Assigns<modes::read> && !Updates<modes::read> && !Assigns<modes::read, large>);
static_assert(!Assigns<modes::read, sycl::float2> && !Assigns<modes::cached_read, sycl::float2>);
static_assert(Assigns<modes::write> && !Reads<modes::write> && !Updates<modes::write>);
static_assert(!CopiesAnElement<modes::write> && !ReadsAnAssignment<modes::write>);
static_assert(Reads<modes::read_write> && Updates<modes::read_write> && CopiesAnElement<modes::read_write>);

template <class From, class To> constexpr bool narrows = std::convertible_to<with<From>, with<To>>;
template <class From, class To>
constexpr bool never = !std::constructible_from<with<To>, with<From>> && !std::is_assignable_v<with<To>&, with<From>>;

using both = mode_list<modes::write, modes::read>;
static_assert(narrows<modes::read_write, modes::read> && narrows<modes::read_write, modes::atomic>);
static_assert(narrows<both, modes::read> && narrows<both, modes::write> &&
              narrows<both, mode_list<modes::read, modes::write>>);
static_assert(never<modes::read, modes::read_write> && never<modes::read, modes::write> && never<modes::read, both>);
static_assert(never<modes::write, modes::read> && never<both, modes::read_write> &&
              never<modes::atomic, modes::read_write>);
static_assert(!std::constructible_from<falx::tagged_accessor<int, 1>, falx::memory_view<const int, 1>>);

template <class Object> using accessor_of = decltype(falx::access(std::declval<Object&>()));
using shared_vector = std::vector<int, sycl::usm_allocator<int, sycl::usm::alloc::shared>>;

static_assert(std::same_as<accessor_of<const std::vector<int>>::mode_type, modes::read>);
static_assert(std::same_as<accessor_of<const std::span<int>>::mode_type, modes::read_write>);
static_assert(accessor_of<std::vector<int>>::space == address_space::host);
static_assert(accessor_of<shared_vector>::space == address_space::shared);
static_assert(accessor_of<sycl::local_accessor<int>>::space == address_space::local);
static_assert(std::convertible_to<accessor_of<shared_vector>, with<modes::read>>);
static_assert(std::convertible_to<accessor_of<std::span<int>>, with<modes::read>>);
static_assert(!std::constructible_from<with<modes::read>, accessor_of<std::vector<int>>>);
static_assert(!std::constructible_from<with<modes::read>, accessor_of<sycl::local_accessor<int>>>);

} // namespace rights_test
