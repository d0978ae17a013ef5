//! The library's tests, through its public interface. One binary, to link once.

mod access;
mod declarations;
mod fixture;
mod objects;
