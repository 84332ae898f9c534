#include <array>

#include "io/bytes/zip_file.hpp"
#include "io/formats/npy.hpp"
#include "io/formats/npz.hpp"
#include "sparse/csr/assemble.hpp"

namespace treadle::detail {

template <Scalar T>
void write_npz(const Rows<T>& a, const Destination& destination, const Team& team,
               const FileProgress& progress) {
  ZipFile zip(destination);
  const std::array shape{a.rows, a.cols};
  const std::int64_t total = 2 * a.nonzeros() + a.rows + 1 + std::ssize(shape);
  std::int64_t before = 0;
  const auto add = [&]<class E>(const std::string& path, const E* elements, std::int64_t count) {
    const Contents array = as_npy(std::span(elements, count));
    zip.begin_member(path, std::ssize(array.header) + count * std::int64_t{sizeof(E)});
    encode_contents(
        array, Compression::none, team, [&](std::string_view bytes) { zip.write(bytes); },
        [&](std::int64_t done, std::int64_t) {
          if (progress) progress(before + done, total);
        });
    before += count;
  };

  const std::string layout = npy_of_text("csr");
  zip.begin_member("format.npy", std::ssize(layout));
  zip.write(layout);
  add("shape.npy", shape.data(), std::ssize(shape));
  // SciPy gives both index arrays the wider of their types.
  if (a.nonzeros() <= kMaxDimension) {
    add("indptr.npy", copy_of<std::int32_t>(std::span(a.offsets, a.rows + 1), team).data(),
        a.rows + 1);
  } else {
    add("indptr.npy", a.offsets, a.rows + 1);
  }
  add("indices.npy", a.columns, a.nonzeros());
  add("data.npy", a.values, a.nonzeros());
  zip.commit();
}

TREADLE_INSTANTIATE_FUNCTION(write_npz);

}  // namespace treadle::detail
