#include "precond/migrated.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
class Migrated final : public Precond<T> {
 public:
  Migrated(std::int64_t size, const Migration& migration, AnyPrecond<T> inner, const Team& team)
      : Precond<T>(size),
        migration_(migration),
        team_(team),
        inner_(std::move(inner)),
        r_(migration.to().owned()),
        z_(migration.to().owned()),
        mover_(migration) {}

  bool refresh(const PrecondMatrix<T>& a) override {
    return inner_->refresh({migration_.moved(a.csr, team_), nullptr, a.hermitian});
  }

  void apply(const T* r, T* z) const override {
    mover_.forward(r, r_.data());
    inner_->apply(r_.data(), z_.data());
    mover_.back(z_.data(), z);
  }

  std::string describe() const override {
    return "It has a partition of its own. " + inner_->describe();
  }

 private:
  Migration migration_;
  Team team_;
  AnyPrecond<T> inner_;
  mutable Buffer<T> r_;
  mutable Buffer<T> z_;
  Mover<T> mover_;
};

}  // namespace

template <Scalar T>
AnyPrecond<T> make_migrated(const std::optional<Migration>& migration, const PrecondMatrix<T>& a,
                            const Team& team,
                            const std::function<AnyPrecond<T>(const PrecondMatrix<T>&)>& make) {
  if (!migration) return make(a);
  AnyPrecond<T> inner = make({migration->moved(a.csr, team), nullptr, a.hermitian});
  return std::make_unique<Migrated<T>>(a.csr.row_map.owned(), *migration, std::move(inner), team);
}

TREADLE_INSTANTIATE_FUNCTION(make_migrated);

}  // namespace treadle::detail
