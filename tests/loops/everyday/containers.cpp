// Loops over arrays, vectors and spans.
#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <span>
#include <vector>

namespace physics {

constexpr int kSide = 200;
double damping = 0.5;

struct Vec {
  Vec(double first = 0, double second = 0) : x(first), y(second) {}
  Vec operator-(const Vec& other) const { return Vec(x - other.x, y - other.y); }
  Vec& operator+=(const Vec& other) {
    x += other.x;
    y += other.y;
    return *this;
  }
  double norm() const { return std::sqrt(x * x + y * y); }
  double x, y;
};

struct Body {
  Vec position, velocity;
};

void attract(std::vector<Body>& bodies) {
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    auto& own = bodies[i];
    for (const auto& other : bodies) own.velocity += other.position - own.position;
  }
}

void damp(std::span<Body> bodies) {
  for (Body& body : bodies) body.velocity.x *= damping / body.position.norm();
}

void transpose(const double (&a)[kSide][kSide], std::array<std::array<double, kSide>, kSide>& b) {
  for (int i = 0; i < kSide; ++i)
    for (int j = 0; j < kSide; ++j) b[i][j] = a[j][i];
}

}  // namespace physics

class Matrix {
 public:
  double& operator()(int i, int j) { return data_[i * cols_ + j]; }
  double operator()(int i, int j) const { return data_[i * cols_ + j]; }
  int rows() const { return rows_; }

  void scale(double factor) {
    for (int i = 0; i < rows(); ++i)
      for (int j = 0; j < cols_; ++j) (*this)(i, j) *= factor;
  }
  void add_product(const Matrix& a, const Matrix& b);

 private:
  int rows_ = 0, cols_ = 0;
  std::vector<double> data_;
};

void Matrix::add_product(const Matrix& a, const Matrix& b) {
  for (int i = 0; i < rows_; ++i)
    for (int j = 0; j < this->cols_; ++j)
      for (int k = 0; k < b.rows(); ++k) (*this)(i, j) += a(i, k) * b(k, j);
}

struct Csr {
  std::vector<int> start, column;
  std::vector<double> value;
};

void product(const Csr& a, std::span<const double> x, std::vector<double>& y) {
  for (std::size_t i = 0, rows = y.size(); i < rows; ++i) {
    auto sum = x.empty() ? 1.0 : 0.0;
    for (int k = a.start[i]; k < a.start[i + 1]; ++k) sum += a.value[k] * x[a.column[k]];
    y[i] = sum;
  }
}

void smooth(const std::vector<float>& in, std::vector<float>& out) {
  const int n = static_cast<int>(in.size());
  for (int i = 0; i < n; ++i) {
    assert(in[i] > 0);
    out[i] = std::abs(in[std::max(i - 1, 0)] - in[std::clamp(i + 1, 0, std::max(n - 1, 0))]);
  }
}

void add(int n, const std::vector<std::vector<double>>& a, std::vector<std::vector<double>>& b) {
  for (int i = 0; i < n; ++i)
    for (std::size_t j = 0; j < b[i].size(); ++j) b[i][j] += a[i][j];
}

void count(const std::vector<int>& keys, std::vector<long>& counts, int& most) {
  for (const int key : keys) {
    ++counts[key];
    most = std::max(most, key);
  }
}

constexpr int kCells = 50000;
double cells[kCells];
int table[kCells][4];

void cool(double factor) {
  for (double& cell : cells) cell *= factor;
}

long sum_of_table() {
  long sum = 0;
  for (const auto& row : table)
    for (const int entry : row) sum += entry;
  return sum;
}

long lightest(const std::vector<double>& mass) {
  int at = 0;
  for (std::size_t i = 1; i < mass.size(); ++i)
    if (mass[i] < mass[at]) at = i;
  return at;
}

struct Item {
  float price;
  int id;
};

int dearest(const std::vector<Item>* items) {
  float most = 0;
  int id = -1;
  for (const Item& item : *items)
    if (item.price > most) { most = item.price; id = item.id; }
  return id;
}
