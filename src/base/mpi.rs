//! A cluster over MPI.

use mpi::datatype::{Partition, PartitionMut};
use mpi::environment::Universe;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, MatchedReceiveVec, Source};
use mpi::{Count, Threading};

use super::{Cluster, Transport};

/// MPI ends when it is dropped.
struct World(Universe);

impl Cluster {
    /// The processes that `mpirun` or `srun` has started, and how many of them are on this machine. There are
    /// none if MPI has been begun before. Call it from the main thread, and use the cluster from there.
    pub fn over_mpi() -> Option<(Self, usize)> {
        let (universe, _) = mpi::initialize_with_threading(Threading::Funneled)?;
        let here = universe.world().split_shared(0).size();
        Some((Self::new(World(universe)), size(here)))
    }
}

impl Transport for World {
    fn place(&self) -> [usize; 2] {
        [self.0.world().rank(), self.0.world().size()].map(size)
    }

    fn exchange(&self, parcels: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
        // MPI counts bytes in 31 bits, so long parcels go in instalments.
        let (world, instalment) = (self.0.world(), size(Count::MAX) / parcels.len());
        let longest = parcels.iter().map(Vec::len).max().unwrap_or(0);
        let told: Vec<usize> = parcels.iter().flat_map(|it| [it.len(), longest]).collect();
        let mut heard = vec![0; told.len()];
        world.all_to_all_into(&told[..], &mut heard[..]);
        let (heard, mut received) = (heard.as_chunks::<2>().0, vec![Vec::new(); parcels.len()]);
        for done in (0..heard.iter().map(|it| it[1]).max().unwrap_or(0)).step_by(instalment) {
            let part = |length: usize| length.saturating_sub(done).min(instalment);
            let going: Vec<&[u8]> =
                parcels.iter().map(|it| &it[done.min(it.len())..][..part(it.len())]).collect();
            let coming: Vec<usize> = heard.iter().map(|it| part(it[0])).collect();
            let (out, mut into) = (going.concat(), vec![0_u8; coming.iter().sum()]);
            let ([counts, starts], [room, places]) =
                (laid_out(going.iter().map(|it| it.len())), laid_out(coming.iter().copied()));
            world.all_to_all_varcount_into(
                &Partition::new(&out[..], counts, starts),
                &mut PartitionMut::new(&mut into[..], room, places),
            );
            let mut rest = &into[..];
            for (parcel, length) in received.iter_mut().zip(coming) {
                parcel.extend_from_slice(rest.split_off(..length).unwrap_or_default());
            }
        }
        received
    }

    fn call(&self, request: &[u8]) -> Vec<u8> {
        let world = self.0.world();
        world.process_at_rank(0).send(request);
        world.process_at_rank(0).receive_vec().0
    }

    fn serve(&self, reply: &mut dyn FnMut(&[u8]) -> Vec<u8>) -> bool {
        let world = self.0.world();
        let Some(message) = world.any_process().immediate_matched_probe() else { return false };
        let (request, status) = message.matched_receive_vec::<u8>();
        world.process_at_rank(status.source_rank()).send(&reply(&request)[..]);
        true
    }
}

fn size(count: Count) -> usize {
    count.try_into().unwrap_or(0)
}

/// The lengths of parts that lie end to end, and where each begins.
fn laid_out(lengths: impl Iterator<Item = usize>) -> [Vec<Count>; 2] {
    let counts: Vec<Count> = lengths.map(|it| it.try_into().unwrap_or(Count::MAX)).collect();
    let starts =
        counts.iter().scan(0, |next, it| Some(std::mem::replace(next, *next + it))).collect();
    [counts, starts]
}
