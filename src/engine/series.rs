//! Long series of scores, cut down to what a chart can show.

const MOST_POINTS: usize = 48;

/// Evenly spaced points, with the first and the last among them.
pub fn thinned<T>(series: &[T]) -> impl Iterator<Item = &T> {
    let kept = series.len().min(MOST_POINTS);
    (0..kept).map(move |point| &series[point * (series.len() - 1) / (kept - 1).max(1)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_series_is_whole_and_a_long_one_keeps_its_ends() {
        for length in [0, 1, 2, MOST_POINTS, MOST_POINTS + 1, 5000] {
            let series: Vec<usize> = (0..length).collect();
            let kept: Vec<usize> = thinned(&series).copied().collect();
            assert_eq!(kept.len(), length.min(MOST_POINTS));
            assert_eq!((kept.first(), kept.last()), (series.first(), series.last()));
            assert!(kept.is_sorted_by(|one, next| one < next));
        }
    }
}
