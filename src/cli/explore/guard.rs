//! Telling this page's requests from those that another site makes a browser send.

/// Whether a request with these headers may be answered.
///
/// A name that a stranger has pointed at this machine shows in `Host`, and a stranger's page in `Origin`. The port
/// is free, so that a tunnel from a cluster may end at any.
pub(super) fn admits(hosts: &[&str], origins: &[&str]) -> bool {
    let &[host] = hosts else { return false };
    let name =
        host.rsplit_once(':').filter(|it| it.1.parse::<u16>().is_ok()).map_or(host, |it| it.0);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|it| it.eq_ignore_ascii_case(name))
        && origins
            .iter()
            .all(|it| it.strip_prefix("http://").is_some_and(|it| it.eq_ignore_ascii_case(host)))
}
