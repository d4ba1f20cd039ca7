// Wraps a tagged accessor in a projection: a kernel sees one member of each particle as if it were an array, with the
// rights of the accessor underneath.
#include <falx/accessor.hpp>

#include <cstdio>
#include <vector>

struct particle {
  float position;
  float velocity;
  float mass;
};

template <class Accessor, float particle::* Member> struct projection {
  Accessor particles;

  /// A reference where the accessor gives one that can be written, and else a value.
  decltype(auto) operator[](std::size_t i) const {
    if constexpr (std::is_same_v<typename Accessor::reference, particle&>)
      return (particles[i].*Member);
    else
      return float{particles[i].*Member};
  }
};

template <float particle::* Member, class Accessor> projection<Accessor, Member> project(Accessor particles) {
  return {particles};
}

int main() {
  constexpr std::size_t count = 100000;
  std::vector<particle> particles(count, {1, 4, 1});
  sycl::queue queue;
  {
    sycl::buffer buffer(particles);
    queue.submit([&](sycl::handler& commands) {
      const auto all = falx::access(buffer, commands);
      const auto position = project<&particle::position>(all);
      const auto velocity = project<&particle::velocity>(falx::read_access(all)); // velocity[i] = 0 does not compile
      commands.parallel_for(count, [=](sycl::id<1> i) { position[i] += 0.5F * velocity[i]; });
    });
  }
  std::size_t moved = 0;
  for (const particle& each : particles) moved += each.position == 3 ? 1 : 0;
  std::printf("%zu of %zu particles moved to 3\n", moved, count);
  return moved == count ? 0 : 1;
}
