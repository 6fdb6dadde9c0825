//! Keys that sort numbers. Sorts by one type of key share their code, while each comparator adds 1 KB to the page.

/// In the order of `f64::total_cmp`.
pub fn ascending(value: f64) -> u64 {
    if value.is_sign_negative() { !value.to_bits() } else { value.to_bits() | 1 << 63 }
}

pub fn descending(value: f64) -> u64 {
    !ascending(value)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_keys_keep_the_order_of_their_numbers() {
        let numbers = [f64::NEG_INFINITY, -2.5, -1e-9, -0.0, 0.0, 1e-9, 2.5, f64::INFINITY];
        assert!(numbers.map(super::ascending).is_sorted_by(|one, next| one < next));
        assert!(numbers.map(super::descending).is_sorted_by(|one, next| one > next));
    }
}
