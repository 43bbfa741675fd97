FROM python:3.12-slim AS build
RUN python -m venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH PIP_NO_CACHE_DIR=1
# The CPU build, as PyPI's brings several GB of CUDA. A server uses it only to prepare a model of another design.
RUN pip install torch==2.13.0 --index-url https://download.pytorch.org/whl/cpu
COPY pyproject.toml README.md LICENSE NOTICE /source/
COPY src /source/src
RUN pip install '/source[serve]'

FROM python:3.12-slim
COPY --from=build /opt/venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH
RUN useradd --create-home uniconv
USER uniconv
WORKDIR /home/uniconv
EXPOSE 5005
HEALTHCHECK --timeout=10s CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:5005/health')"]
ENTRYPOINT ["uniconv"]
CMD ["serve", "--host=0.0.0.0"]
