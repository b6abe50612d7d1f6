#include "hullproof/regions/packed_map.hpp"

#include <algorithm>

namespace hullproof {

PackedMap::PackedMap(const LinearMap& map, const std::vector<double>& weights, bool transposed) {
  const std::uint32_t targets = transposed ? map.columns() : map.rows();
  const std::uint32_t sources = transposed ? map.rows() : map.columns();
  if (const std::optional<Convolution>& shape = map.convolution()) {
    lay_out_convolution(*shape, weights, transposed);
  } else if (map.is_dense()) {
    blocks_.push_back({0, 1, targets, {}});
    doubles_ = weights;
    for (std::uint32_t s = 0; s < sources; ++s) {
      blocks_[0].sources.push_back({s, s * targets});
      for (std::size_t t = 0; t < targets && !transposed; ++t)
        doubles_[s * targets + t] = weights[t * sources + s];
    }
  } else {
    doubles_ = weights;
    for (std::uint32_t t = 0; t < targets; ++t) blocks_.push_back({t, 1, 1, {}});
    for (std::uint32_t i = 0; i < map.rows(); ++i) {
      map.for_row(i, [&](std::uint32_t j, std::uint32_t place) {
        blocks_[transposed ? j : i].sources.push_back({transposed ? i : j, place});
      });
    }
  }
  floats_.assign(doubles_.begin(), doubles_.end());
}

void PackedMap::lay_out_convolution(const Convolution& shape, const std::vector<double>& kernel,
                                    bool transposed) {
  const std::size_t reads = shape.input_channels / shape.groups;
  const std::size_t writes = shape.output_channels / shape.groups;
  const std::size_t taps = shape.taps();
  const std::uint32_t targets = transposed ? reads : writes;
  const std::uint32_t sources = transposed ? writes : reads;
  const std::uint32_t target_area = transposed ? shape.input_area() : shape.output_area();
  const std::uint32_t source_area = transposed ? shape.output_area() : shape.input_area();
  repeats_ = sources;
  step_ = {source_area, static_cast<std::uint32_t>(taps * targets)};
  // By source channel, tap and target channel.
  doubles_.resize(kernel.size());
  for (std::size_t place = 0; place < kernel.size(); ++place) {
    const std::size_t o = place / taps / reads;
    const std::size_t i = place / taps % reads;
    const std::size_t source = transposed ? o : o / writes * reads + i;
    doubles_[(source * taps + place % taps) * targets + (transposed ? i : o % writes)] =
        kernel[place];
  }
  for (std::uint32_t g = 0; g < shape.groups; ++g) {
    for (std::uint32_t position = 0; position < target_area; ++position) {
      blocks_.push_back({g * targets * target_area + position, target_area, targets, {}});
    }
    for (std::uint32_t out = 0; out < shape.output_area(); ++out) {
      shape.for_taps(out, [&](std::uint32_t in, std::size_t tap) {
        Block& block = blocks_[g * target_area + (transposed ? in : out)];
        block.sources.push_back({g * sources * source_area + (transposed ? out : in),
                                 static_cast<std::uint32_t>((g * sources * taps + tap) * targets)});
      });
    }
  }
}

template <class T>
std::size_t PackedMap::add_product(const Packs<T>& from, const std::uint8_t* wanted,
                                   Packs<T>& to) const {
  return on_packs([&] {
    const T* weights = nullptr;
    if constexpr (std::is_same_v<T, float>) {
      weights = floats_.data();
    } else {
      weights = doubles_.data();
    }
    thread_local std::vector<Source> source_room;
    thread_local std::vector<Pack<T>> value_room;
    const Source step = step_;
    const std::uint32_t repeats = repeats_;
    thread_local std::vector<std::uint32_t> target_room;
    std::size_t products = 0;
    const Pack<T>* values = from.values.data();
    const std::uint8_t* on = from.on.data();
    for (const Block& block : blocks_) {
      if (target_room.size() < block.targets + 4) target_room.resize(block.targets + 4);
      if (const std::size_t most = block.sources.size() * repeats_; source_room.size() <= most) {
        source_room.resize(most + 1);
        value_room.resize(most);
      }
      std::uint32_t* const targets = target_room.data();
      Source* const sources = source_room.data();
      std::size_t target_count = 0;
      for (std::uint32_t k = 0; k < block.targets; ++k) {
        targets[target_count] = k;
        target_count += wanted[block.first_target + k * block.target_step];
      }
      if (target_count == 0) continue;
      std::size_t count = 0;
      for (std::uint32_t r = 0; r < repeats; ++r) {
        for (const Source& source : block.sources) {
          const std::uint32_t index = source.index + r * step.index;
          sources[count] = {index, source.weights + r * step.weights};
          count += on[index];
        }
      }
      if (count == 0) continue;
      products += count * target_count;
      const auto place = [&](std::size_t t) {
        return block.first_target + targets[t] * block.target_step;
      };
      if (target_count == 1) {
        Pack<T> sum;
        for (std::size_t s = 0; s < count; ++s)
          sum += values[sources[s].index] * weights[sources[s].weights + targets[0]];
        to.add(place(0), sum);
        continue;
      }
      // The channels of one position lie a power of two apart, and would evict each other from the
      // cache.
      Pack<T>* const gathered = value_room.data();
      for (std::size_t s = 0; s < count; ++s) gathered[s] = values[sources[s].index];
      // Four targets at a time fill the registers, and each source is loaded once for them all.
      std::fill_n(targets + target_count, 3, targets[0]);
      for (std::size_t t = 0; t < target_count; t += 4) {
        const T* w0 = weights + targets[t];
        const T* w1 = weights + targets[t + 1];
        const T* w2 = weights + targets[t + 2];
        const T* w3 = weights + targets[t + 3];
        Pack<T> s0, s1, s2, s3;
        for (std::size_t s = 0; s < count; ++s) {
          const Pack<T> value = gathered[s];
          const std::size_t k = sources[s].weights;
          s0 += value * w0[k];
          s1 += value * w1[k];
          s2 += value * w2[k];
          s3 += value * w3[k];
        }
        to.add(place(t), s0);
        if (t + 1 < target_count) to.add(place(t + 1), s1);
        if (t + 2 < target_count) to.add(place(t + 2), s2);
        if (t + 3 < target_count) to.add(place(t + 3), s3);
      }
    }
    return products;
  });
}

template std::size_t PackedMap::add_product(const Packs<float>&, const std::uint8_t*,
                                            Packs<float>&) const;
template std::size_t PackedMap::add_product(const Packs<double>&, const std::uint8_t*,
                                            Packs<double>&) const;

}  // namespace hullproof
