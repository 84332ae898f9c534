#include "loops/model/isl.hpp"

namespace treadle::loops {

IslContext::IslContext() : context_(isl_ctx_alloc(), isl_ctx_free) {
  isl_options_set_on_error(context_.get(), ISL_ON_ERROR_CONTINUE);
}

void IslContext::allow(std::int64_t operations) const {
  isl_ctx_resume(context_.get());
  isl_ctx_reset_error(context_.get());
  isl_ctx_reset_operations(context_.get());
  isl_ctx_set_max_operations(context_.get(), operations);
}

void IslContext::interrupt() const {
  isl_ctx_abort(context_.get());
}

// The exception does not tell: a call of the C interface that runs out just returns null.
bool IslContext::is_exhausted() const {
  isl_val* probe = isl_val_zero(context_.get());
  const bool failed = probe == nullptr;
  isl_val_free(probe);
  return failed;
}

isl::set anything(isl::ctx ctx) {
  return isl::space::unit(ctx).universe_set();
}

isl::pw_aff number(isl::ctx ctx, std::int64_t value) {
  return anything(ctx).pw_aff_on_domain(isl::val(ctx, value));
}

// Not isl::id(ctx, name), which parses the name.
isl::pw_aff parameter(isl::ctx ctx, const std::string& name) {
  return anything(ctx).param_pw_aff_on_domain(
      isl::manage(isl_id_alloc(ctx.get(), name.c_str(), nullptr)));
}

std::vector<std::string> parameters_of(const isl::set& set) {
  std::vector<std::string> names;
  for (int k = 0; k < isl_set_dim(set.get(), isl_dim_param); ++k) {
    if (isl_set_involves_dims(set.get(), isl_dim_param, k, 1) == isl_bool_true) {
      names.emplace_back(isl_set_get_dim_name(set.get(), isl_dim_param, k));
    }
  }
  return names;
}

isl::aff coordinate(const isl::space& space, int index) {
  return space.identity_multi_aff_on_domain().at(index);
}

std::optional<std::int64_t> constant_of(const isl::pw_aff& function) {
  if (isl_pw_aff_is_cst(function.get()) != isl_bool_true) return std::nullopt;
  const isl::val low = function.min_multi_val().at(0);
  const bool fits = low.is_int() && low.abs().lt(isl::val(low.ctx(), 62).pow2());
  if (!fits || !low.eq(function.max_multi_val().at(0))) return std::nullopt;
  return low.num_si();
}

isl::pw_aff least(const isl::set& set, int index) {
  return isl::manage(isl_set_dim_min(set.copy(), index)).coalesce();
}

isl::pw_aff greatest(const isl::set& set, int index) {
  return isl::manage(isl_set_dim_max(set.copy(), index)).coalesce();
}

isl::set within_type(const isl::pw_aff& value, int bits, bool is_unsigned) {
  const isl::val limit = isl::val(value.ctx(), is_unsigned ? bits : bits - 1).pow2();
  const isl::pw_aff zero = number(value.ctx(), 0);
  return value.ge_set(is_unsigned ? zero : zero.add_constant(limit.neg()))
      .intersect(value.lt_set(zero.add_constant(limit)));
}

isl::set shadow(const isl::set& set) {
  return isl::manage(isl_set_remove_redundancies(isl_set_remove_divs(set.copy())));
}

isl::map agreeing(isl::map pairs, int count) {
  for (int k = 0; k < count; ++k) {
    pairs = isl::manage(isl_map_equate(pairs.release(), isl_dim_in, k, isl_dim_out, k));
  }
  return pairs;
}

Sample::Sample(const isl::set& set) {
  const int count = isl_set_dim(set.get(), isl_dim_param);
  const isl::set all = isl::manage(
      isl_set_move_dims(set.flatten().release(), isl_dim_set, 0, isl_dim_param, 0, count));
  isl::set natural = all;
  for (int k = 0; k < count; ++k) {
    natural = isl::manage(isl_set_lower_bound_si(natural.release(), isl_dim_set, k, 0));
  }
  const isl::multi_val values =
      (natural.is_empty() ? all : natural.lexmin()).sample_point().multi_val();
  for (int k = 0; k < static_cast<int>(values.size()); ++k) {
    if (k >= count) {
      coordinates.push_back(values.at(k).num_si());
    } else {
      parameters.emplace_back(isl_set_get_dim_name(set.get(), isl_dim_param, k),
                              values.at(k).num_si());
    }
  }
}

}  // namespace treadle::loops
