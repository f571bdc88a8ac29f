//! Functions that compiled code calls. None can panic.

/// The signature of them all.
pub(in crate::expr) type Helper = extern "C" fn(i64, i64) -> i64;

/// For `n >= 0`.
pub(in crate::expr) extern "C" fn isqrt(n: i64, _: i64) -> i64 {
    n.checked_isqrt().unwrap_or(0)
}

/// Negative if it overflows.
pub(in crate::expr) extern "C" fn gcd(a: i64, b: i64) -> i64 {
    let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a.cast_signed()
}

/// Trial division, then Miller–Rabin with the first twelve primes, which is exact for 64 bits.
pub(in crate::expr) extern "C" fn is_prime(n: i64, _: i64) -> i64 {
    const PRIMES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    let n = n.max(1).unsigned_abs();
    if let Some(factor) = PRIMES.into_iter().find(|&prime| n.is_multiple_of(prime)) {
        return (n == factor).into();
    }
    if n < 41 * 41 {
        return (n > 1).into();
    }
    #[allow(clippy::cast_possible_truncation, reason = "the remainder is below `n`")]
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(n)) as u64;
    let twos = (n - 1).trailing_zeros();
    let odd = (n - 1) >> twos;
    let passes = |&base: &u64| {
        let step = |it, bit: u32| times(times(it, it), if odd >> bit & 1 == 1 { base } else { 1 });
        let power = (0..=odd.ilog2()).rev().fold(1, step);
        let mut squares =
            std::iter::successors(Some(power), |&it| Some(times(it, it))).take(twos as usize);
        power == 1 || squares.any(|it| it == n - 1)
    };
    // The least numbers that fool two and four bases (Pomerance, Selfridge and Wagstaff, 1980).
    let bases = match n {
        ..1_373_653 => 2,
        1_373_653..3_215_031_751 => 4,
        _ => PRIMES.len(),
    };
    PRIMES[..bases].iter().all(passes).into()
}

#[cfg(test)]
mod tests {
    use super::is_prime;

    #[test]
    fn primes_are_those_of_trial_division() {
        let plain = |n: i64| n > 1 && (2..=n.isqrt()).all(|divisor| n % divisor != 0);
        for n in (-3..20_000).chain([1_373_653, 25_326_001, 3_215_031_751, 2_147_483_647]) {
            assert_eq!(is_prime(n, 0) == 1, plain(n), "{n}");
        }
        assert_eq!([(1 << 61) - 1, 3_825_123_056_546_413_051].map(|n| is_prime(n, 0)), [1, 0]);
    }
}
