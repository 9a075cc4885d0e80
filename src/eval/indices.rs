//! A list of indices that takes a byte for each while they are small.

#[derive(Clone, Debug, Default)]
pub(crate) struct Indices {
    /// The indices before the first that a byte can't hold.
    small: Vec<u8>,
    rest: Vec<u32>,
}

impl Indices {
    pub(crate) fn len(&self) -> usize {
        self.small.len() + self.rest.len()
    }

    pub(crate) fn get(&self, position: usize) -> usize {
        self.small.get(position).map_or_else(|| self.rest[position - self.small.len()] as usize, |&index| index.into())
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = usize> + Clone {
        (0..self.len()).map(|position| self.get(position))
    }

    pub(crate) fn as_bytes(&self) -> Option<&[u8]> {
        self.rest.is_empty().then_some(&self.small)
    }

    pub(crate) fn push(&mut self, index: u32) {
        self.repeat(index, 1);
    }

    #[inline]
    pub(crate) fn repeat(&mut self, index: u32, times: usize) {
        match u8::try_from(index) {
            Ok(index) if self.rest.is_empty() && times == 1 => self.small.push(index),
            Ok(index) if self.rest.is_empty() => self.small.resize(self.small.len() + times, index),
            _ => self.rest.resize(self.rest.len() + times, index),
        }
    }
}

impl FromIterator<u32> for Indices {
    fn from_iter<I: IntoIterator<Item = u32>>(indices: I) -> Self {
        let mut list = Self::default();
        indices.into_iter().for_each(|index| list.push(index));
        list
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_indices_after_a_large_one_keep_their_places() {
        let mut list = Indices::from_iter([3, 255]);
        assert_eq!(list.as_bytes(), Some(&[3, 255][..]));
        list.repeat(256, 2);
        list.push(7);
        assert!(list.iter().eq([3, 255, 256, 256, 7]));
        assert_eq!(list.as_bytes(), None);
    }
}
