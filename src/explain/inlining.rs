//! Heat by inline frames.
