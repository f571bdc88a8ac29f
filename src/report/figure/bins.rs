//! Points gathered into a grid that grows coarser as they spread.

use hashbrown::HashMap;

pub(super) struct Bins {
    /// The most bins along an axis.
    most: u64,
    shifts: [u32; 2],
    filled: HashMap<[i64; 2], Bin>,
    /// The least and the greatest of each coordinate, and of the values.
    bounds: Option<[[i64; 2]; 3]>,
}

#[derive(Clone, Copy)]
struct Bin {
    greatest: i64,
    sum: i128,
    count: u64,
}

impl Bins {
    pub(super) fn new(most: u64) -> Self {
        Self { most, shifts: [0; 2], filled: HashMap::new(), bounds: None }
    }

    pub(super) fn add(&mut self, [x, y]: [i64; 2], value: i64) {
        let bounds = self.bounds.get_or_insert([[x; 2], [y; 2], [value; 2]]);
        bounds
            .iter_mut()
            .zip([x, y, value])
            .for_each(|(ends, it)| *ends = [it.min(ends[0]), it.max(ends[1])]);
        for (axis, [low, high]) in (*bounds).into_iter().enumerate().take(2) {
            while (high >> self.shifts[axis]).abs_diff(low >> self.shifts[axis]) >= self.most {
                self.shifts[axis] += 1;
                for (mut place, bin) in std::mem::take(&mut self.filled) {
                    place[axis] >>= 1;
                    self.merge(place, bin);
                }
            }
        }
        self.merge(
            [x >> self.shifts[0], y >> self.shifts[1]],
            Bin { greatest: value, sum: value.into(), count: 1 },
        );
    }

    pub(super) fn len(&self) -> usize {
        self.filled.len()
    }

    /// Whether a bin has room for several points.
    pub(super) fn are_shared(&self) -> bool {
        self.shifts != [0; 2]
    }

    /// The least and the greatest of each coordinate.
    pub(super) fn extent(&self) -> [[i64; 2]; 2] {
        self.bounds.map_or([[0; 2]; 2], |[x, y, _]| [x, y])
    }

    pub(super) fn values(&self) -> [i64; 2] {
        self.bounds.map_or([0; 2], |it| it[2])
    }

    /// Row by row: where each bin begins and ends along each axis, and the greatest and the mean of its values.
    #[allow(clippy::cast_precision_loss, reason = "a mean becomes a colour")]
    pub(super) fn iter(&self) -> impl Iterator<Item = ([[i128; 2]; 2], i64, f64)> {
        let mut bins: Vec<_> = self.filled.iter().collect();
        bins.sort_unstable_by_key(|&(&[x, y], _)| (y, x));
        bins.into_iter().map(|(place, bin)| {
            let span = |axis: usize| {
                [0, 1].map(|end| (i128::from(place[axis]) + end) << self.shifts[axis])
            };
            ([span(0), span(1)], bin.greatest, bin.sum as f64 / bin.count as f64)
        })
    }

    fn merge(&mut self, place: [i64; 2], other: Bin) {
        let bin =
            self.filled.entry(place).or_insert(Bin { greatest: other.greatest, sum: 0, count: 0 });
        *bin = Bin {
            greatest: bin.greatest.max(other.greatest),
            sum: bin.sum + other.sum,
            count: bin.count + other.count,
        };
    }
}
