// What the code of an ElementwiseKernel or a ReductionKernel sees of its arrays and its index.
#pragma once
#include <stddef.h>
#include <stdint.h>

// The position of an element among `ndim` axes.
template <int ndim_>
class CIndexer {
 public:
  static const int ndim = ndim_;
  typedef ptrdiff_t index_t[ndim ? ndim : 1];

  __device__ ptrdiff_t size() const { return size_; }
  __device__ const ptrdiff_t* shape() const { return shape_; }
  __device__ const index_t& get() const { return index_; }
  __device__ void set(ptrdiff_t i) {
    for (int axis = ndim - 1; axis > 0; axis--) {
      index_[axis] = i % shape_[axis];
      i /= shape_[axis];
    }
    index_[0] = i;
  }

  // `words` has the extents.
  __device__ explicit CIndexer(const long long* words) : size_(1) {
    for (int axis = 0; axis < ndim; axis++) size_ *= shape_[axis] = words[axis];
  }

 private:
  ptrdiff_t size_;
  index_t shape_, index_;
};

// An array of any strides. One number indexes it in row-major order.
template <class T, int ndim_, bool is_contiguous>
class CArray {
 public:
  static const int ndim = ndim_;

  __device__ ptrdiff_t size() const { return indexer_.size(); }
  __device__ const ptrdiff_t* shape() const { return indexer_.shape(); }
  __device__ const ptrdiff_t* strides() const { return strides_; }
  __device__ T* data() const { return data_; }

  __device__ T& operator[](ptrdiff_t i) const {
    if (is_contiguous) return data_[i];
    CIndexer<ndim> at = indexer_;
    at.set(i);
    return (*this)[at.get()];
  }
  template <class Index, size_t count>
  __device__ T& operator[](const Index (&index)[count]) const {
    ptrdiff_t offset = 0;
    for (int axis = 0; axis < ndim; axis++) offset += strides_[axis] * index[axis];
    return *(T*)((char*)data_ + offset);
  }

  // `words` has the extents, and then the strides in bytes.
  __device__ CArray(const void* data, const long long* words) : data_((T*)data), indexer_(words) {
    for (int axis = 0; axis < ndim; axis++) strides_[axis] = words[ndim + axis];
  }

 private:
  T* data_;
  CIndexer<ndim> indexer_;
  ptrdiff_t strides_[ndim ? ndim : 1];
};

// The part of an indexer that the code of a reduction has.
struct CSize {
  ptrdiff_t count;
  __device__ ptrdiff_t size() const { return count; }
};
