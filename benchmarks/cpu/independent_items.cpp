// Kernels without barriers.
#include "common.hpp"

namespace falx::bench {
namespace {

void gravity(contest& c) {
  struct body {
    float x, y, z, mass;
  };
  const int n = static_cast<int>(c.size);
  const auto body_at = [](std::size_t i) { return body{unit(i), other_unit(i), unit(i + 99999), 1}; };
  const body* bodies = c.array(c.size, body_at);
  auto* pull = c.allocate<float>(c.size);
  const auto pull_on = [n](int i, auto at) {
    const body own = at(i);
    float x = 0, y = 0, z = 0;
    for (int j = 0; j < n; ++j) {
      const body other = at(j);
      const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
      const float inverse = sycl::rsqrt(dx * dx + dy * dy + dz * dz + 0.01F);
      const float strength = other.mass * inverse * inverse * inverse;
      x += dx * strength;
      y += dy * strength;
      z += dz * strength;
    }
    return x * x + y * y + z * z;
  };
  const auto run = [&] {
    c.queue.parallel_for(sycl::range{c.size}, [=](sycl::id<1> i) {
      pull[i] = pull_on(static_cast<int>(i[0]), [=](int j) { return bodies[j]; });
    });
  };
  time_against_dpcpp(c, pull, c.size, 1e-3, run, [&](std::size_t i) { return pull_on(static_cast<int>(i), body_at); });
}

float call_price(float spot, float years) {
  const auto normal = [](float d) { return 0.5F * sycl::erfc(-0.70710678F * d); };
  const float strike = 0.7F, rate = 0.02F, volatility = 0.3F;
  const float spread = volatility * sycl::sqrt(years);
  const float d = (sycl::log(spot / strike) + (rate + 0.5F * volatility * volatility) * years) / spread;
  return spot * normal(d) - strike * sycl::exp(-rate * years) * normal(d - spread);
}

void black_scholes(contest& c) {
  const float* spot = c.array(c.size, unit);
  const float* years = c.array(c.size, other_unit);
  auto* price = c.allocate<float>(c.size);
  const auto run = [&] {
    c.queue.parallel_for(sycl::range{c.size},
                         [=](sycl::id<1> i) { price[i] = call_price(spot[i] + 0.3F, years[i] + 0.25F); });
  };
  time_against_dpcpp(c, price, c.size, 1e-4, run,
                     [](std::size_t i) { return call_price(unit(i) + 0.3F, other_unit(i) + 0.25F); });
}

int escape_time(std::size_t row, std::size_t column, std::size_t side) {
  const float step = 2.0F / static_cast<float>(side);
  const float real = static_cast<float>(column) * step - 1.5F, imaginary = static_cast<float>(row) * step - 1;
  float x = 0, y = 0;
  int steps = 0;
  for (; steps < 200 && x * x + y * y <= 4; ++steps) {
    const float next = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next;
  }
  return steps;
}

void mandelbrot(contest& c) {
  const std::size_t side = c.size;
  auto* image = c.allocate<int>(side * side);
  const auto run = [&] {
    c.queue.parallel_for(sycl::range{side, side},
                         [=](sycl::item<2> at) { image[at.get_linear_id()] = escape_time(at[0], at[1], side); });
  };
  // Rounding decides the points on the edge of the set.
  const auto check = [&] {
    const std::vector<int> got = c.read(image, side * side);
    int different = 0;
    for (std::size_t i = 0; i < got.size(); i += 101) different += got[i] != escape_time(i / side, i % side, side);
    return different < static_cast<int>(got.size() / 101 / 100);
  };
  c.time({{"falx", run, check}});
  c.target("falx", "DPC++", 1.5);
}

/// A launch in one dimension that works out its three indices, and spares the boundary.
void stencil_3d(contest& c) {
  const int n = static_cast<int>(c.size);
  const std::size_t cells = c.size * c.size * c.size;
  const float* in = c.array(cells, unit);
  auto* out = c.allocate<float>(cells);
  const auto relax = [n](int i, auto at) {
    const int x = i % n, y = i / n % n, z = i / (n * n);
    if (x == 0 || y == 0 || z == 0 || x == n - 1 || y == n - 1 || z == n - 1) return at(i);
    return (at(i - 1) + at(i + 1) + at(i - n) + at(i + n) + at(i - n * n) + at(i + n * n)) * (1.0F / 6);
  };
  const auto run = [&] {
    c.queue.parallel_for(sycl::nd_range<1>{cells, 128}, [=](sycl::nd_item<1> item) {
      const int i = static_cast<int>(item.get_global_id(0));
      out[i] = relax(i, [=](int j) { return in[j]; });
    });
  };
  time_against_dpcpp(c, out, cells, 1e-5, run, [&](std::size_t i) { return relax(static_cast<int>(i), unit); });
}

void blur_bytes(contest& c) {
  const int side = static_cast<int>(c.size);
  const auto pixel_at = [](std::size_t i) { return static_cast<std::uint8_t>(mix(i)); };
  const std::uint8_t* in = c.array(c.size * c.size, pixel_at);
  auto* out = c.allocate<std::uint8_t>(c.size * c.size);
  const auto blur = [side](int y, int x, auto at) {
    int sum = 0;
    for (int dy = -1; dy <= 1; ++dy)
      for (int dx = -1; dx <= 1; ++dx)
        sum += at(sycl::clamp(y + dy, 0, side - 1) * side + sycl::clamp(x + dx, 0, side - 1));
    return static_cast<std::uint8_t>(sum / 9);
  };
  const auto run = [&] {
    c.queue.parallel_for(sycl::range{c.size, c.size}, [=](sycl::item<2> at) {
      out[at.get_linear_id()] = blur(static_cast<int>(at[0]), static_cast<int>(at[1]), [=](int i) { return in[i]; });
    });
  };
  time_against_dpcpp(c, out, c.size * c.size, 0, run, [&](std::size_t i) {
    return blur(static_cast<int>(i / c.size), static_cast<int>(i % c.size), pixel_at);
  });
}

void guarded_saxpy(contest& c) {
  const int n = static_cast<int>(c.size) - 77;
  const float* x = c.array(c.size, unit);
  const float* y = c.array(c.size, other_unit);
  auto* out = c.allocate<float>(c.size);
  const auto run = [&] {
    c.queue.parallel_for(sycl::nd_range<3>{{1, 1, c.size}, {1, 1, 256}}, [=](sycl::nd_item<3> item) {
      const int i = static_cast<int>(item.get_group(2) * item.get_local_range(2) + item.get_local_id(2));
      if (i < n) out[i] = 2 * x[i] + y[i];
    });
  };
  time_against_dpcpp(c, out, n, 1e-6, run, [](std::size_t i) { return 2 * unit(i) + other_unit(i); });
}

void naive_matmul(contest& c) {
  const auto n = static_cast<unsigned>(c.size);
  const float* a = c.array(c.size * c.size, unit);
  const float* b = c.array(c.size * c.size, other_unit);
  auto* product = c.allocate<float>(c.size * c.size);
  const auto dot = [n](unsigned row, unsigned column, auto left, auto right) {
    float sum = 0;
    for (unsigned k = 0; k < n; ++k) sum += left(row * n + k) * right(k * n + column);
    return sum;
  };
  const auto run = [&] {
    c.queue.parallel_for(sycl::nd_range<2>{{n, n}, {16, 16}}, [=](sycl::nd_item<2> item) {
      const auto row = static_cast<unsigned>(item.get_global_id(0)),
                 column = static_cast<unsigned>(item.get_global_id(1));
      product[row * n + column] = dot(row, column, [=](unsigned i) { return a[i]; }, [=](unsigned i) { return b[i]; });
    });
  };
  time_against_dpcpp(c, product, c.size * c.size, 1e-4, run, [&](std::size_t i) {
    return dot(static_cast<unsigned>(i / n), static_cast<unsigned>(i % n), unit, other_unit);
  });
}

void sparse_matvec(contest& c) {
  const auto start_of = [](std::size_t row) { return static_cast<int>(row * 16 + mix(row) % 12); };
  const auto column_of = [&](std::size_t entry) { return static_cast<int>((entry / 16 + mix(entry) % 2048) % c.size); };
  const int* starts = c.array(c.size + 1, start_of);
  const int* columns = c.array(start_of(c.size), column_of);
  const float* entries = c.array(start_of(c.size), unit);
  const float* x = c.array(c.size, other_unit);
  auto* y = c.allocate<float>(c.size);
  const auto run = [&] {
    c.queue.parallel_for(sycl::range{c.size}, [=](sycl::id<1> row) {
      float sum = 0;
      for (int entry = starts[row]; entry < starts[row + 1]; ++entry) sum += entries[entry] * x[columns[entry]];
      y[row] = sum;
    });
  };
  time_against_dpcpp(c, y, c.size, 1e-5, run, [&](std::size_t row) {
    double sum = 0;
    for (int entry = start_of(row); entry < start_of(row + 1); ++entry)
      sum += unit(entry) * other_unit(column_of(entry));
    return sum;
  });
}

/// Each item counts its values in a private array, which it indexes by the data.
void private_counts(contest& c) {
  constexpr std::size_t values = 32;
  const std::uint32_t* in = c.array(c.size * values, mix);
  auto* out = c.allocate<int>(c.size);
  const auto most_frequent = [n = c.size](std::size_t i, auto at) {
    int counts[16] = {};
    for (std::size_t k = 0; k < values; ++k) ++counts[at(k * n + i) % 16];
    int most = 0;
    for (const int count : counts) most = std::max(most, count);
    return most;
  };
  const auto run = [&] {
    c.queue.parallel_for(sycl::range{c.size},
                         [=](sycl::id<1> i) { out[i] = most_frequent(i, [=](std::size_t j) { return in[j]; }); });
  };
  time_against_dpcpp(c, out, c.size, 0, run, [&](std::size_t i) { return most_frequent(i, mix); });
}

const workload independent_items[] = {
    {"gravity", cpu, {4096}, gravity},
    {"black_scholes", cpu, {1 << 20}, black_scholes},
    {"mandelbrot", cpu, {768}, mandelbrot},
    {"stencil_3d", cpu, {128}, stencil_3d},
    {"blur_bytes", cpu, {2000}, blur_bytes},
    {"guarded_saxpy", cpu, {1 << 20}, guarded_saxpy},
    {"naive_matmul", cpu, {400}, naive_matmul},
    {"sparse_matvec", cpu, {1 << 17}, sparse_matvec},
    {"private_counts", cpu, {100000}, private_counts},
};

} // namespace
} // namespace falx::bench
